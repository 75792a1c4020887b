package dev.paceproof.api.views;

/** A request that is not carried out. Its message is a sentence for whoever made it. */
public final class Refusal extends RuntimeException {
    /** The lower-case name is the code in an API's answer. */
    public enum Code {
        BAD_REQUEST(400),
        BAD_SIGNATURE(401),
        TOKEN_NEEDED(401),
        PRIVATE(403),
        NOT_ALLOWED(403),
        BANNED(403),
        NOT_FOUND(404),
        WRONG_STATE(409),
        QUOTA(409),
        TOO_LARGE(413),
        TOO_MANY_REQUESTS(429),
        UNAVAILABLE(503);

        private final int httpStatus;

        Code(int httpStatus) {
            this.httpStatus = httpStatus;
        }

        public int httpStatus() {
            return httpStatus;
        }
    }

    private final Code code;

    public Refusal(Code code, String sentence) {
        super(sentence);
        this.code = code;
    }

    public static Refusal notFound(String what) {
        return new Refusal(Code.NOT_FOUND, "There is no such " + what + ".");
    }

    public Code code() {
        return code;
    }
}
