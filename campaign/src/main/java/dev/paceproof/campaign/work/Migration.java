package dev.paceproof.campaign.work;

import static java.util.Objects.requireNonNull;

import dev.paceproof.api.views.Slice;
import dev.paceproof.campaign.store.BlobStore;
import dev.paceproof.campaign.store.Campaign;
import dev.paceproof.campaign.store.Database;
import dev.paceproof.campaign.store.FolderBlobStore;
import dev.paceproof.campaign.store.Postgres;
import dev.paceproof.campaign.store.Storage;
import dev.paceproof.campaign.store.TableCopy;
import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.image.ImageWriter;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Image;
import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a move from one machine's stores to shared ones has copied. The originals stay as they were.
 *
 * @param rows by table
 */
public record Migration(Map<String, Long> rows, int blobs, int images) {
    /** The rows go last and all at once, so a move that fails can simply be made again. */
    public static Migration run(
            Home home,
            Postgres address,
            BlobStore store,
            String repository,
            InstantSource clock,
            Map<String, String> environment)
            throws IOException {
        if (Files.exists(Installation.movedMark(home))) {
            throw new InputException("This installation has been moved. To copy it again as it was then, delete "
                    + Installation.movedMark(home) + ".");
        }
        if (!Files.exists(Installation.sqliteFile(home))) {
            throw new InputException("There is no installation in " + home.root()
                    + ". Set PACEPROOF_HOME to the server's state folder.");
        }
        try (Installation embedded = Installation.open(home, clock);
                Database target = Database.postgres(address, clock)) {
            TableCopy.requireEmpty(target);
            FolderBlobStore own = Installation.ownBlobs(home);
            List<String> hashes = own.hashes();
            for (String hash : hashes) {
                // Read back, since the rows are about to count on it.
                store.open(store.put(own.folder().resolve(hash))).close();
                if (!Sha256.of(own.folder().resolve(hash)).equals(hash)) {
                    throw BlobStore.damaged(hash);
                }
            }
            ImageWriter layout = new ImageWriter(home.layout(), environment);
            int images = 0;
            for (Map.Entry<String, String> image : images(embedded.storage()).entrySet()) {
                if (image.getKey().startsWith(Image.LAYOUT) && layout.has(Image.digestOf(image.getKey()))) {
                    layout.push(Image.digestOf(image.getKey()), image.getValue(), repository);
                    images++;
                }
            }
            Map<String, Long> rows = TableCopy.copy(embedded.storage().database(), target);
            StateFiles.replace(Installation.movedMark(home), address + ", since " + clock.instant() + "\n");
            return new Migration(rows, hashes.size(), images);
        }
    }

    /** Each image that a campaign names, with its tag. The layout also has those of local comparisons, which stay. */
    private static Map<String, String> images(Storage storage) throws IOException {
        Slice.Request all = new Slice.Request(0, Integer.MAX_VALUE);
        Map<String, String> tags = new LinkedHashMap<>();
        for (Campaign campaign :
                storage.database().read(tables -> tables.campaigns().list(all)).items()) {
            if (campaign.manifestHash() != null) {
                tags.put(storage.manifest(campaign).baselineImage(), StageContext.baselineTag(campaign.sourceCommit()));
            }
            storage.database().read(tables -> tables.submissions().list(campaign.id(), all)).items().stream()
                    .filter(each -> each.image() != null)
                    .forEach(each -> tags.put(requireNonNull(each.image()), requireNonNull(each.patch())));
        }
        return tags;
    }
}
