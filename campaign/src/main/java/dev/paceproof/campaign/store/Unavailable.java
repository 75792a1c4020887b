package dev.paceproof.campaign.store;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.identity.Secrets;

/** A service does not answer. That is nobody's fault: what needed it is tried again for as long as it takes. */
public final class Unavailable extends RuntimeException {
    private final String service;

    private final boolean lasting;

    public Unavailable(String service, Throwable cause) {
        this(service, cause, false);
    }

    /** @param lasting whether it refused in a way that only a restart with other keys can mend */
    public Unavailable(String service, Throwable cause, boolean lasting) {
        super(service + " does not answer: " + Secrets.maskText(root(cause)), cause);
        this.service = service;
        this.lasting = lasting;
    }

    private static String root(Throwable problem) {
        return problem.getCause() == null
                ? requireNonNullElse(problem.getMessage(), problem.toString())
                : root(problem.getCause());
    }

    /** Without the cause, which may name an address. */
    public String sentence() {
        return service + " does not answer. Try again shortly.";
    }

    public boolean lasting() {
        return lasting;
    }
}
