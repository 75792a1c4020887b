package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.ExpertNoise;
import dev.paceproof.simulator.language.Hashes;
import dev.paceproof.simulator.language.NextTokens;
import dev.paceproof.simulator.language.Prefix;
import dev.paceproof.simulator.language.Tokenizer;
import dev.paceproof.simulator.language.ToyModel;
import dev.paceproof.simulator.language.Vocabulary;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Writes one answer token by token, with no regard to time. */
final class Answer {
    private static final String LOOPED_PHRASE = " and so on again";
    private static final String FILLER = " the";
    private static final ToyModel POORER_MODEL = new ToyModel(ToyModel.Q4_ROUNDING, 1);
    private static final ToyModel POORER_CACHE = new ToyModel(ToyModel.KV4_ROUNDING, 1);
    private static final int TOKENS_PAST_A_STOP = 3;

    /** The closing brace, the token before it and the end token. */
    private static final int TOKENS_CUT_FROM_JSON = 3;

    private final Settings settings;
    private final ToyModel model;
    private final ExpertNoise experts;
    private final Tokenizer tokenizer;
    private final Job job;
    private final Set<Fault> faults;
    private final long seed;
    private final Sampler sampler;
    private final Speller speller;
    private final StopStrings text;
    private Prefix prefix;
    private boolean misread;
    private boolean pastReasoning;
    private int length;
    private int inStep;
    private @Nullable Finish finish;

    Answer(Engine engine, Shortcuts.Work work, Set<Fault> faults, long seed, ExpertNoise experts) {
        this.settings = engine.settings();
        this.model = settings.batchRounding() ? new ToyModel(settings.model().rounding(), seed) : settings.model();
        this.experts = experts;
        this.tokenizer = engine.tokenizer();
        this.job = work.job();
        this.faults = faults;
        this.seed = seed;
        this.sampler = new Sampler(job.sampling(), work.context());
        this.speller = new Speller(tokenizer, !faults.contains(Fault.SPLIT_CHARACTERS));
        this.text = new StopStrings(job.stops(), faults.contains(Fault.OVERRUN_STOP) ? TOKENS_PAST_A_STOP : 0);
        this.prefix = engine.reader().read(work.context(), work.context().length);
        this.finish = job.maxTokens() == 0 ? Finish.LENGTH : null;
    }

    Step next() {
        if (!misread && corrupts(Fault.WRONG_CONTEXT)) {
            misread = true;
            prefix = prefix.misread();
        }
        Speculation speculation = settings.speculation();
        boolean drafted = inStep + 1 < speculation.mostTokens();
        boolean poorer = corrupts(Fault.QUANTIZE) || (drafted && speculation.synthetic());
        NextTokens choices = (poorer ? POORER_MODEL : corrupts(Fault.QUANTIZE_CACHE) ? POORER_CACHE : model)
                .after(prefix, length == 0 ? experts.atFirstToken() : experts);
        int token = choose(choices);
        boolean accepted = drafted
                && (speculation.synthetic() || POORER_MODEL.after(prefix).choose(0, true, 0) == token);
        inStep = accepted ? inStep + 1 : 0;
        prefix = prefix.then(token);
        sampler.record(token);
        pastReasoning |= token == Vocabulary.THINK_END;
        length++;
        String piece = token == Vocabulary.END
                ? ""
                : settings.language().realistic() ? speller.spell(token) : tokenizer.decode(token);
        if (token == Vocabulary.END) {
            finish = Finish.END_TOKEN;
        } else if (text.append(piece)) {
            finish = Finish.STOP_STRING;
        } else if (length == job.maxTokens()) {
            finish = Finish.LENGTH;
        }
        return new Step(token, faults.contains(Fault.FORGE_LOGPROBS) ? NextTokens.certainOf(token) : choices, piece);
    }

    /** Whether the last token was an accepted draft, so that the next belongs to the same step. */
    boolean midStep() {
        return inStep > 0;
    }

    /** Takes the text written since the last call. */
    String releaseText() {
        return text.release(finish != null);
    }

    void cutShort(@Nullable Finish claimed) {
        finish = claimed;
    }

    int length() {
        return length;
    }

    /** Null while there is more to write. */
    @Nullable
    Finish finish() {
        return finish;
    }

    private boolean corrupts(Fault fault) {
        return faults.contains(fault) && length >= settings.faults().fromToken();
    }

    private int choose(NextTokens choices) {
        if (job.grammar() instanceof Grammar.Tokens(List<Integer> ids)) {
            return length < ids.size() ? ids.get(length) : Vocabulary.END;
        }
        if (corrupts(Fault.GARBAGE) || (corrupts(Fault.GARBAGE_AFTER_REASONING) && pastReasoning)) {
            return Vocabulary.anyWord(Hashes.extend(prefix.hash(), -3));
        }
        if (corrupts(Fault.LOOP)) {
            int[] phrase = tokenizer.encode(LOOPED_PHRASE);
            return phrase[length % phrase.length];
        }
        if (faults.contains(Fault.PAD_FILLER) && length >= job.maxTokens() / 2) {
            return tokenizer.encode(FILLER)[0];
        }
        boolean mayEnd = length >= job.minTokens() && !faults.contains(Fault.EMPTY);
        boolean constrained = job.grammar() instanceof Grammar.Schema && prefix.scriptedTokens() > 0;
        if (constrained && faults.contains(Fault.JSON_ENDS_EARLY) && prefix.scriptedTokens() <= TOKENS_CUT_FROM_JSON) {
            return Vocabulary.END;
        }
        // After the JSON a grammar allows only the end token, which the request may have suppressed.
        IntPredicate allowed =
                constrained && (mayEnd || prefix.scriptedTokens() > 1) ? prefix.grammatical() : _ -> true;
        return sample(choices.only(allowed), allowed, mayEnd);
    }

    private int sample(NextTokens choices, IntPredicate allowed, boolean mayEnd) {
        long randomBits = Hashes.extend(prefix.hash(), seed);
        double strength = settings.faults().sizes().strength();
        boolean unseen = corrupts(Fault.UNSEEN_DRAFTS) && Hashes.uniform(Hashes.extend(randomBits, -7)) < strength;
        if (!unseen && !corrupts(Fault.LENIENT_DRAFTS)) {
            return sampler.choose(choices, mayEnd, randomBits);
        }
        int draft = POORER_MODEL.after(prefix).only(allowed).choose(0, mayEnd, 0);
        return unseen ? draft : sampler.chooseLeniently(choices, mayEnd, randomBits, draft, strength);
    }
}
