package dev.paceproof.fleet.parcel;

import dev.paceproof.engine.build.BuildJob;
import dev.paceproof.engine.build.Builder;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.sandbox.Scratch;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.patch.Reason;
import dev.paceproof.evidence.run.Archives;
import dev.paceproof.evidence.spec.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A build or a surface check, as it is sent to a worker.
 *
 * @param surface the command of a surface check; empty for a build
 */
public record BuildParcel(BuildJob job, List<String> surface) {
    private static final String FILE = "build.json";

    /**
     * What came of it. A surface check that passes has neither an image nor a reason.
     *
     * @param log its end, as much as a server keeps
     */
    public record Answer(
            Builder.@Nullable Built built,
            @Nullable Reason reason,
            @Nullable String sentence,
            String log) {}

    public byte[] pack(Home home) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(home)) {
            Json.MAPPER.writeValue(
                    scratch.root().resolve(FILE), from(new Sources(home, scratch.root()).attach(job.source())));
            return Archives.pack(scratch.root());
        }
    }

    public static BuildParcel unpack(byte[] parcel, Home home) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create(home)) {
            Archives.unpack(new ByteArrayInputStream(parcel), scratch.root());
            BuildParcel sent = Json.MAPPER.readValue(scratch.root().resolve(FILE), BuildParcel.class);
            return sent.from(
                    new Sources(home, scratch.root()).restore(sent.job().source()));
        }
    }

    private BuildParcel from(Source source) {
        return new BuildParcel(
                new BuildJob(
                        source,
                        job.patch(),
                        job.build(),
                        job.writesCache(),
                        job.tag(),
                        job.repository(),
                        job.toolchain()),
                surface);
    }
}
