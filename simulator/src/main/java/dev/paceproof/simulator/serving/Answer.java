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

    private final ToyModel model;
    private final Tokenizer tokenizer;
    private final Job job;
    private final Set<Fault> faults;
    private final long seed;
    private final StopStrings text;
    private Prefix prefix;
    private int length;
    private @Nullable Finish finish;

    Answer(ToyModel model, Tokenizer tokenizer, Job job, Set<Fault> faults, long seed) {
        this.model = model;
        this.tokenizer = tokenizer;
        this.job = job;
        this.faults = faults;
        this.seed = seed;
        this.text = new StopStrings(job.stops());
        this.prefix = Prefix.of(job.prompt());
        this.finish = job.maxTokens() == 0 ? Finish.LENGTH : null;
    }

    Step next() {
        NextTokens choices = model.after(prefix);
        int token = choose(choices);
        prefix = prefix.then(token);
        length++;
        if (token == Vocabulary.END) {
            finish = Finish.END_TOKEN;
        } else if (text.append(tokenizer.decode(token))) {
            finish = Finish.STOP_STRING;
        } else if (length == job.maxTokens()) {
            finish = Finish.LENGTH;
        }
        return new Step(token, choices);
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

    private int choose(NextTokens choices) {
        if (faults.contains(Fault.GARBAGE)) {
            return Vocabulary.anyWord(Hashes.extend(prefix.hash(), -3));
        }
        if (faults.contains(Fault.LOOP)) {
            int[] phrase = tokenizer.encode(LOOPED_PHRASE);
            return phrase[length % phrase.length];
        }
        boolean mayEnd = length >= job.minTokens() && !faults.contains(Fault.EMPTY);
        return choices.choose(job.temperature(), mayEnd, Hashes.extend(prefix.hash(), seed));
    }
}
