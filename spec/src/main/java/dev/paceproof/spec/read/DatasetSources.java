package dev.paceproof.spec.read;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.spec.DatasetFacts;
import dev.paceproof.evidence.spec.DatasetOptions;
import dev.paceproof.evidence.spec.HubModel;
import dev.paceproof.evidence.spec.Prompts;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds and looks at datasets and models for a reader, which itself opens none. */
public interface DatasetSources extends ModelSources {
    /** For a spec whose dataset is only named. */
    DatasetSources UNREAD = new DatasetSources() {
        @Override
        public HubModel pin(String repository, String revision, List<String> globs) {
            return new HubModel(repository, revision, new TreeMap<>());
        }

        @Override
        public Path download(HubName name) {
            return Path.of(name.repository());
        }

        @Override
        public Path preset(WorkloadKeys.Preset preset) {
            return Path.of(Json.word(preset));
        }

        @Override
        public DatasetFacts inspect(Prompts prompts) {
            DatasetOptions.Tiering tiering = prompts.options().tiering();
            return DatasetFacts.ASSUMED.with(0, tiering == null ? List.of() : tiering.names());
        }
    };

    /** A dataset on the Hugging Face hub. */
    record HubName(
            String repository,
            String revision,
            @Nullable String subset,
            @Nullable String split) {}

    /** A folder that holds its files. */
    Path download(HubName name);

    /** A file of its rows. */
    Path preset(WorkloadKeys.Preset preset);

    /** The prompts have their options, and no facts yet. */
    DatasetFacts inspect(Prompts prompts);
}
