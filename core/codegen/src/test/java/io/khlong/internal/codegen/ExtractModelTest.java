package io.khlong.internal.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExtractModelTest {
    private static final String BOTOCORE = """
            {"metadata": {"endpointPrefix": "sqs", "apiVersion": "2012-11-05"},
             "operations": {
               "Send": {"input": {"shape": "Request"}, "errors": [{"shape": "Busy"}], "documentation": "prose"},
               "Other": {"input": {"shape": "Unused"}}},
             "shapes": {
               "Request": {"type": "structure", "required": ["Names"], "documentation": "prose",
                           "members": {"Names": {"shape": "Names", "documentation": "prose"}}},
               "Names": {"type": "list", "member": {"shape": "Name"}, "max": 10},
               "Name": {"type": "string", "pattern": "[a-z]+"},
               "Unused": {"type": "structure", "members": {}},
               "Busy": {"type": "structure", "members": {}, "exception": true}}}
            """;
    private static final String SMITHY = """
            {"shapes": {
              "x#Request": {"members": {"Names": {"traits": {"smithy.api#xmlName": "Name", "smithy.api#xmlFlattened": {}}}}},
              "x#Busy": {"traits": {"aws.protocols#awsQueryError": {"code": "AWS.Busy", "httpResponseCode": 403}}}}}
            """;

    @Test
    void keepsTheFactsOfTheChosenOperationsAndNoProse() {
        SmithyQueryNames names = new SmithyQueryNames(ApiModel.JSON.readTree(SMITHY), "2012-11-05");

        String json = new ExtractModel(ApiModel.JSON.readTree(BOTOCORE), names)
                .extract("Send")
                .toJson();

        ApiModel model = ApiModel.JSON.readValue(json, ApiModel.class);
        assertThat(json).doesNotContain("prose");
        assertThat(model.shapes()).containsOnlyKeys("Request", "Names", "Name");
        assertThat(model.shape("Request").members())
                .containsEntry("Names", new ApiModel.MemberFacts("Names", true, "Name", true, null));
        assertThat(model.shape("Names").max()).isEqualTo(10);
        assertThat(model.errors()).containsEntry("Busy", new ApiModel.ErrorFacts("AWS.Busy", 403));
    }

    @Test
    void keepsAShapeThatContainsItselfAndAnErrorThatCarriesIt() {
        String botocore = """
                {"metadata": {"endpointPrefix": "dynamodb", "apiVersion": "2012-08-10"},
                 "operations": {"Put": {"input": {"shape": "Request"}, "errors": [{"shape": "Failed"}]}},
                 "shapes": {
                   "Request": {"type": "structure", "members": {}},
                   "Failed": {"type": "structure", "members": {"Item": {"shape": "Value"}}},
                   "Value": {"type": "structure", "members": {"L": {"shape": "Values"}}},
                   "Values": {"type": "list", "member": {"shape": "Value"}}}}
                """;

        ApiModel model = new ExtractModel(ApiModel.JSON.readTree(botocore), new SmithyQueryNames()).extract("Put");

        assertThat(model.shapes()).containsOnlyKeys("Request", "Failed", "Value", "Values");
        assertThat(model.isRecursive("Value")).isTrue();
        assertThat(model.isRecursive("Failed")).isFalse();
    }
}
