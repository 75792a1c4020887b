package dev.paceproof.cli.setup;

import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.doctor.Doctor;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = "Says what this host can and cannot do.",
        footer = "%nExample:%n  paceproof doctor")
public final class DoctorCommand implements Callable<Integer> {
    private record Result(int format, String kind, @Nullable String runDir, List<Doctor.Finding> findings) {}

    private final Context context;

    @Option(names = "--json", description = "Print the findings as JSON.")
    private boolean json;

    public DoctorCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() {
        List<Doctor.Finding> findings = Doctor.examine(context.home());
        if (json) {
            context.out().print(Json.pretty(new Result(RunHeader.FORMAT, "doctor", null, findings)));
            return 0;
        }
        for (Doctor.Finding finding : findings) {
            Part note = new Part.Notes(
                    finding.available() ? "yes" : "no",
                    finding.available() ? Page.Tone.GOOD : Page.Tone.WARNING,
                    List.of(finding.subject() + " – " + finding.detail()));
            context.out().print(context.terminal().render(List.of(note)));
        }
        return 0;
    }
}
