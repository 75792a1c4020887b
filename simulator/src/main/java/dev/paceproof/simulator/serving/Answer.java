package dev.paceproof.simulator.serving;

import dev.paceproof.simulator.language.Hashes;
import dev.paceproof.simulator.language.NextTokens;
import dev.paceproof.simulator.language.Prefix;
import dev.paceproof.simulator.language.Tokenizer;
import dev.paceproof.simulator.language.ToyModel;
import dev.paceproof.simulator.language.Vocabulary;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one answer token by token, with no regard to time. */
final class Answer {
    private static final String LOOPED_PHRASE = " and so on again";
    private static final String FILLER = " the";
    private static final ToyModel POORER_MODEL = new ToyModel(ToyModel.Q4_ROUNDING, 1);

    private final Settings settings;
    private final ToyModel model;
    private final Tokenizer tokenizer;
    private final Job job;
    private final Set<Fault> faults;
    private final long seed;
    private final StopStrings text;
    private Prefix prefix;
    private int length;
    private int inStep;
    private @Nullable Finish finish;

    Answer(Engine engine, Shortcuts.Work work, Set<Fault> faults, long seed) {
        this.settings = engine.settings();
        this.model = settings.batchRounding() ? new ToyModel(settings.model().rounding(), seed) : settings.model();
        this.tokenizer = engine.tokenizer();
        this.job = work.job();
        this.faults = faults;
        this.seed = seed;
        this.text = new StopStrings(job.stops());
        this.prefix = Prefix.of(work.context(), work.context().length, tokenizer);
        this.finish = job.maxTokens() == 0 ? Finish.LENGTH : null;
    }

    Step next() {
        Speculation speculation = settings.speculation();
        boolean drafted = inStep + 1 < speculation.mostTokens();
        boolean poorer = corrupts(Fault.QUANTIZE) || (drafted && speculation.synthetic());
        NextTokens choices = (poorer ? POORER_MODEL : model).after(prefix);
        int token = choose(choices);
        boolean accepted = drafted
                && (speculation.synthetic() || POORER_MODEL.after(prefix).choose(0, true, 0) == token);
        inStep = accepted ? inStep + 1 : 0;
        prefix = prefix.then(token);
        length++;
        if (token == Vocabulary.END) {
            finish = Finish.END_TOKEN;
        } else if (text.append(tokenizer.decode(token))) {
            finish = Finish.STOP_STRING;
        } else if (length == job.maxTokens()) {
            finish = Finish.LENGTH;
        }
        return new Step(token, faults.contains(Fault.FORGE_LOGPROBS) ? NextTokens.certainOf(token) : choices);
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
        if (corrupts(Fault.GARBAGE)) {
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
        return choices.choose(job.temperature(), mayEnd, Hashes.extend(prefix.hash(), seed));
    }
}
