package dev.paceproof.evidence.trial;

import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.text.Sha256;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings that an entry in a contest may not change, and the only ones that its published evidence shows. */
public final class GuardedSettings {
    /** Each with the names that engines give it. */
    public enum Kind {
        PRECISION("precision", "dtype|torch_dtype|quantization|(model_)?ftype"),
        KV_TYPE("KV cache type", "(kv_|mamba_|mamba_ssm_)?cache_dtype|mamba_ssm_dtype|(cache_)?type_[kv]"),
        CONTEXT("context length", "max_model_len|context_length|n_ctx"),
        MODEL("model", "model|model_path|revision|json_model_override_args|hf_overrides"),
        ACCEPTANCE("speculative acceptance", "speculative_accept\\w*|rejection_sample_method|acceptance_method");

        private final String words;
        private final Pattern names;

        Kind(String words, String names) {
            this.words = words;
            this.names = Pattern.compile("(?:.*[.])?(?:" + names + ")");
        }

        public String words() {
            return words;
        }
    }

    private GuardedSettings() {}

    /** A draft model is the entry's own choice, so of speculation only the rule of acceptance is guarded. */
    public static Optional<Kind> kind(String name) {
        return Stream.of(Kind.values())
                .filter(kind -> kind.names.matcher(name).matches())
                .filter(kind -> kind == Kind.ACCEPTANCE || !name.matches(".*(draft|speculative).*"))
                .findFirst();
    }

    /** Any value but a plain word may be a path, and gives way to a hash, in which a change still shows. */
    static SortedMap<String, String> published(SortedMap<String, String> settings) {
        SortedMap<String, String> shown = new TreeMap<>(settings);
        shown.keySet().removeIf(name -> kind(name).isEmpty());
        shown.replaceAll((_, value) ->
                value.matches("[\\w.{}-]{0,40}") ? value : "%s%.12s".formatted(Secrets.MASK, Sha256.of(value)));
        return shown;
    }
}
