package dev.paceproof.cli.setup;

import dev.paceproof.cli.log.Log;
import dev.paceproof.cli.options.Context;
import dev.paceproof.engine.doctor.Doctor;
import dev.paceproof.engine.doctor.SideDoctor;
import dev.paceproof.engine.host.Gpus;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.run.RunHeader;
import dev.paceproof.evidence.spec.TrialSpec;
import dev.paceproof.report.page.Page;
import dev.paceproof.report.page.Part;
import dev.paceproof.spec.input.Settings;
import dev.paceproof.spec.read.JobReader;
import dev.paceproof.spec.read.SpecFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "doctor",
        description =
                "Says what this host can and cannot do. With a file, tries that file's programs, mounts, GPUs, model and image.",
        footer = "%nWith a file, it exits 1 if anything is amiss.%n%nExample:%n  paceproof doctor change.yaml")
public final class DoctorCommand implements Callable<Integer> {
    private record Result(int format, String kind, @Nullable String runDir, List<Doctor.Finding> findings) {}

    private final Context context;

    @Parameters(paramLabel = "FILE", arity = "0..1", description = "The file of any job that launches engines.")
    private @Nullable Path file;

    @Option(names = "--pull", description = "Fetch the file's images to try them, however large they are.")
    private boolean pull;

    @Option(names = "--json", description = "Print the findings as JSON.")
    private boolean json;

    public DoctorCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException {
        List<Doctor.Finding> findings = file == null ? Doctor.examine(context.home()) : examine(Settings.of(file));
        int status = file == null || findings.stream().allMatch(Doctor.Finding::available) ? 0 : 1;
        if (json) {
            context.out().print(Json.pretty(new Result(RunHeader.FORMAT, "doctor", null, findings)));
            return status;
        }
        for (Doctor.Finding finding : findings) {
            Part note = new Part.Notes(
                    finding.available() ? "yes" : "no",
                    finding.available() ? Page.Tone.GOOD : Page.Tone.WARNING,
                    List.of(finding.subject() + " – " + finding.detail()));
            context.out().print(context.terminal().render(List.of(note)));
        }
        return status;
    }

    private List<Doctor.Finding> examine(Settings settings) throws InterruptedException {
        TrialSpec spec =
                new JobReader(SpecFiles.jobOf(settings)).read(settings, context.environment(), context.datasets());
        Log.conceal(Secrets.of(spec));
        return new SideDoctor(context.home(), context.environment(), Gpus.ofThisHost(), pull)
                .examine(spec.possibleSides());
    }
}
