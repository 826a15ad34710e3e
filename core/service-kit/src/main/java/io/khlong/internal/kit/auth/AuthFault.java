package io.khlong.internal.kit.auth;

import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.ServiceModel;

/** The ways in which a request can fail to show who it is from. */
enum AuthFault {
    UNSIGNED("MissingAuthenticationToken", 403, "MissingAuthenticationTokenException", "AccessDenied"),
    MALFORMED("IncompleteSignature", 400, "IncompleteSignatureException", "AuthorizationHeaderMalformed"),
    UNKNOWN_KEY("InvalidClientTokenId", 403, "UnrecognizedClientException", "InvalidAccessKeyId"),
    MISMATCH("SignatureDoesNotMatch", 403, "InvalidSignatureException", "SignatureDoesNotMatch");

    private final String queryCode;
    private final int queryStatus;
    private final String jsonCode;
    private final String restCode;

    AuthFault(String queryCode, int queryStatus, String jsonCode, String restCode) {
        this.queryCode = queryCode;
        this.queryStatus = queryStatus;
        this.jsonCode = jsonCode;
        this.restCode = restCode;
    }

    Failure because(String message) {
        return new Failure(this, message);
    }

    static final class Failure extends RuntimeException {
        private final AuthFault fault;

        private Failure(AuthFault fault, String message) {
            super(message, null, false, false);
            this.fault = fault;
        }

        AwsException inWordsOfS3() {
            return ErrorCode.of(fault.restCode, fault.queryStatus).because(String.valueOf(getMessage()));
        }

        /** The services that began with the Query protocol have one set of codes, and the others another. */
        AwsException inWordsOf(ServiceModel service) {
            ErrorCode code = service.xmlNamespace() == null
                    ? ErrorCode.of(fault.jsonCode, 400)
                    : ErrorCode.of(fault.queryCode, fault.queryStatus);
            return code.because(String.valueOf(getMessage()));
        }
    }
}
