package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The page on a server with keys. */
class SignInPageTest {
    @RegisterExtension
    static final TestServer SERVER = Keys.server(Keys.limited(
            "lister",
            Keys.OWNERS_ACCOUNT,
            "{'Effect':'Allow','Action':['khlong:Inspect','sns:List*'],'Resource':'*'}"));

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    @Test
    void aLinkToAnotherAccountSaysSoAndLeadsBackToTheKeysOwn() {
        open(Keys.OWNER, "queue/theirs?region=us-east-1&account=" + Keys.STRANGERS_ACCOUNT);
        BROWSER.expect("main", "This link is for another account", Keys.STRANGERS_ACCOUNT);
        BROWSER.expect("#sidebar", "Signed in with the key" + Keys.OWNER, Keys.OWNERS_ACCOUNT);
        assertThat(BROWSER.count("main button")).isZero();

        BROWSER.tabTo("Another region");
        BROWSER.press("\n");
        BROWSER.press("eu-north-9\n");
        BROWSER.click("New queue");
        BROWSER.submit("name", "mine");

        BROWSER.expect(".arn", "eu-north-9:" + Keys.OWNERS_ACCOUNT + ":mine");
    }

    @Test
    void aRefusalIsShownInTheDialogThatCausedIt() {
        Aws owner = new Aws(SERVER, Keys.OWNER);
        String url = owner.queue("guarded");
        owner.send(url, "kept");
        open(Keys.OWNER, "queue/guarded?region=us-east-1&account=" + Keys.OWNERS_ACCOUNT);
        BROWSER.click("Receive");
        BROWSER.submit();
        String policy = Keys.policy("{'Effect':'Deny','Principal':'*','Action':'sqs:DeleteMessage','Resource':'*'}");
        owner.sqs.setQueueAttributes(set -> set.queueUrl(url).attributesWithStrings(Map.of("Policy", policy)));

        BROWSER.click("Delete");

        BROWSER.expect("dialog .notice", "not authorized");
        assertThat(BROWSER.textOf("dialog .badge")).isEmpty();
    }

    @Test
    void aKeyThatMayOnlyListSeesNoEndpointsAnswerAndRemovesNoSubscription() {
        try (StandIn endpoint = new StandIn(request -> new StandIn.Reply(403, "quoted message"))) {
            Aws owner = new Aws(SERVER, Keys.OWNER);
            String subscription =
                    owner.subscribe(owner.topic("hooks"), "http", endpoint.url().toString(), Map.of());
            String listing = SERVER.endpoint() + "/_khlong/console/api/topic/subscribers?name=hooks";
            eventually(() -> assertThat(RawHttp.get(listing, "Authorization", Keys.basic(Keys.OWNER, Keys.SECRET))
                            .body())
                    .contains("quoted message"));

            assertThat(RawHttp.get(listing, "Authorization", Keys.basic("lister", Keys.SECRET))
                            .body())
                    .contains("HTTP_403")
                    .doesNotContain("quoted message");
            assertThat(RawHttp.post(
                                    SERVER.endpoint() + "/_khlong/sns/pending/remove?subscriptionArn=" + subscription,
                                    "",
                                    "Authorization",
                                    Keys.basic("lister", Keys.SECRET))
                            .statusCode())
                    .isEqualTo(403);
        }
    }

    @Test
    void aTopicIsSubscribedPublishedToAndExplainedByKeyboardAlone() {
        Aws owner = new Aws(SERVER, Keys.OWNER);
        owner.topic("typed");
        String url = owner.queue("reader");
        open(Keys.OWNER, "topic/typed?region=us-east-1");
        BROWSER.expect(".arn", "typed");

        BROWSER.tabTo("Subscribe");
        BROWSER.press("\n");
        BROWSER.expect("dialog", "Endpoint");
        BROWSER.press("\treader\n");
        BROWSER.expectAlert("it has no policy, so every delivery to it will fail");
        String policy = Keys.policy(
                "{'Effect':'Allow','Principal':{'Service':'sns.amazonaws.com'},'Action':'sqs:SendMessage','Resource':'*'}");
        owner.sqs.setQueueAttributes(set -> set.queueUrl(url).attributesWithStrings(Map.of("Policy", policy)));
        BROWSER.press("\n");
        BROWSER.expectNotice("Subscribed.");
        BROWSER.tabTo("Publish");
        BROWSER.press("\nhello\t\t\n");
        BROWSER.expect(".explain", "hello", "1 of 1 delivered");
        BROWSER.tabTo("Subscriptions");
        BROWSER.press("\n\t\t\t\tNOBODY");

        BROWSER.expect(".panel", "No subscriber has “NOBODY”");
    }

    private static void open(String key, String place) {
        BROWSER.open(
                "http://" + key + ":" + Keys.SECRET + "@" + SERVER.endpoint().getAuthority() + "/_khlong/#/" + place);
    }
}
