package dev.paceproof.trial.datasets;

import static java.util.Objects.requireNonNull;

import dev.paceproof.engine.download.Hub;
import dev.paceproof.engine.download.ModelListing;
import dev.paceproof.engine.home.Home;
import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.DatasetFacts;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Prompts;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.load.dataset.Dataset;
import dev.paceproof.load.preset.Presets;
import dev.paceproof.spec.read.DatasetSources;
import dev.paceproof.spec.read.WorkloadKeys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Datasets on this host. What must be downloaded or generated first is kept in the state folder. */
public record LocalDatasets(Home home, Map<String, String> environment, Consumer<String> say)
        implements DatasetSources {
    @Override
    public HubModel pin(String repository, String revision, List<String> globs) {
        return new ModelListing(new Hub(environment), home, say).pin(repository, revision, globs);
    }

    @Override
    public Path download(HubName name) {
        return new HubDataset(name, new Hub(environment), home.datasets().resolve("hub"), say).fetch();
    }

    /** It is named by its content, so that a run which a later release resumes still finds the rows that it began with. */
    @Override
    public Path preset(WorkloadKeys.Preset preset) {
        byte[] rows = Presets.rows(Json.word(preset));
        Path file = home.datasets()
                .resolve("presets/%s-%s.jsonl"
                        .formatted(Json.word(preset), Sha256.of(rows).substring(0, 12)));
        try {
            if (!Files.exists(file)) {
                Path part = Files.createTempFile(
                        Files.createDirectories(requireNonNull(file.getParent())), "preset", ".part");
                Files.move(Files.write(part, rows), file, StandardCopyOption.ATOMIC_MOVE);
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public DatasetFacts inspect(Prompts prompts) {
        return Dataset.inspect(prompts);
    }
}
