package dev.paceproof.cli.demo.kit;

import static java.util.Objects.requireNonNullElse;

import dev.paceproof.engine.download.Connections;
import dev.paceproof.engine.download.Downloader;
import dev.paceproof.engine.download.Hub;
import dev.paceproof.engine.download.PinnedFile;
import dev.paceproof.engine.download.SetupProgress;
import dev.paceproof.evidence.identity.Secrets;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gets a model's files from the user's Hugging Face cache, or else from the hub. */
record ModelHub(Map<String, String> environment, SetupProgress progress) {
    record Model(String repository, List<PinnedFile> files) {}

    static final Model SMOL_LM = new Model(
            "HuggingFaceTB/SmolLM2-135M-Instruct",
            List.of(
                    new PinnedFile(
                            "config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
                    new PinnedFile(
                            "generation_config.json",
                            132,
                            "87b916edaaab66b3899b9d0dd0752727dff6666686da0504d89ae0a6e055a013"),
                    new PinnedFile(
                            "special_tokens_map.json",
                            655,
                            "2b7379f3ae813529281a5c602bc5a11c1d4e0a99107aaa597fe936c1e813ca52"),
                    new PinnedFile(
                            "tokenizer_config.json",
                            3764,
                            "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
                    new PinnedFile(
                            "tokenizer.json",
                            2_104_556,
                            "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
                    new PinnedFile(
                            "model.safetensors",
                            269_060_552,
                            "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c")));

    void fetch(Model model, Path folder) throws IOException, InterruptedException {
        Files.createDirectories(folder);
        List<PinnedFile> missing = new ArrayList<>();
        for (PinnedFile file : model.files()) {
            if (!file.matches(folder.resolve(file.name())) && !copyFromCache(model, file, folder)) {
                missing.add(file);
            }
        }
        if (missing.isEmpty()) {
            return;
        }
        progress.step("Downloading " + model.repository());
        String endpoint = new Hub(environment).endpoint();
        Downloader downloader = new Downloader(new Connections(environment), progress, Duration.ofSeconds(1));
        for (PinnedFile file : missing) {
            String url = endpoint + "/" + model.repository() + "/resolve/main/" + file.name();
            try {
                downloader.fetch(new URI(url), file, folder.resolve(file.name()));
            } catch (IOException | URISyntaxException e) {
                throw new DemoUnavailableException(
                        Secrets.maskText(url + " could not be downloaded: " + e.getMessage())
                                + "\nWhat arrived is kept for the next try. HF_ENDPOINT, HTTPS_PROXY and SSL_CERT_FILE"
                                + " are honoured, and a model of your own needs no download.",
                        DemoUnavailableException.WITH_OWN_MODEL);
            }
        }
    }

    private boolean copyFromCache(Model model, PinnedFile file, Path folder) throws IOException {
        Path snapshots = new Hub(environment)
                .cache()
                .resolve("models--" + model.repository().replace("/", "--") + "/snapshots");
        for (File snapshot : requireNonNullElse(snapshots.toFile().listFiles(), new File[0])) {
            Path cached = snapshot.toPath().resolve(file.name());
            if (Files.isReadable(cached) && file.matches(cached)) {
                Files.copy(cached, folder.resolve(file.name()), StandardCopyOption.REPLACE_EXISTING);
                return true;
            }
        }
        return false;
    }
}
