package dev.paceproof.trial.launch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.launch.Engine;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.spec.Expectations;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.trial.CheckOutcome;
import dev.paceproof.evidence.trial.CommandOutcome;
import dev.paceproof.evidence.trial.Phase;
import java.util.Map;
import java.util.function.Predicate;

/** Looks, after the timed load, for what a side has declared under {@code expect}. */
record ExpectedEffects(LaunchContext context, Side side, Engine engine, LaunchRecorder recorder) {
    void record() throws InterruptedException {
        Expectations expected = side.expect();
        if (!expected.log().isEmpty()) {
            String log = SystemText.ofFile(recorder.engineLog().toString());
            expected.log()
                    .forEach(text ->
                            note("log", text, log.contains(text), "its log does not hold " + Format.quoted(text)));
        }
        Map<String, Double> counters =
                requireNonNull(recorder.phases.get(Phase.LOAD)).serverCounters();
        expected.metrics()
                .forEach(name -> note(
                        "metrics",
                        name,
                        counters.getOrDefault(name, 0.0) > 0,
                        counters.containsKey(name)
                                ? "its counter " + name + " did not rise"
                                : "it publishes no counter " + name));
        if (!expected.collect().isEmpty()) {
            CommandOutcome ran =
                    requireNonNull(new UserCommands(context, side, engine).run(expected.collectCommand(), false));
            // JSON is kept parsed, so spaces count on neither side.
            Predicate<String> printed = text -> ran.json() != null
                    ? ran.json().toString().replace(" ", "").contains(text.replace(" ", ""))
                    : ran.outputTail().contains(text);
            expected.collect()
                    .forEach(text -> note(
                            "collect",
                            text,
                            ran.problem() == null && printed.test(text),
                            "its collect command "
                                    + requireNonNullElse(ran.problem(), "did not print " + Format.quoted(text))));
        }
    }

    private void note(String place, String what, boolean found, String ifMissing) {
        recorder.checks.add(new CheckOutcome(
                CheckOutcome.EXPECTED,
                place + ": " + what,
                Phase.LOAD,
                -1,
                found ? CheckOutcome.Status.PASSED : CheckOutcome.Status.FAILED,
                found ? "" : ifMissing));
    }
}
