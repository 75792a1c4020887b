package dev.paceproof.testing.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.evidence.text.Sha256;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every blob store must do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class BlobStoreContract {
    /** The two methods of the store, whose interface is in a module above this one. */
    protected abstract String put(byte[] bytes) throws IOException;

    protected abstract byte[] get(String hash) throws IOException;

    /** Changes what is stored under a hash, behind the store's back. */
    protected abstract void overwrite(String hash, byte[] bytes) throws IOException;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 70_000, 20 << 20})
    void bytesComeBackUnderTheirHash(int size) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        assertThat(List.of(put(bytes), put(bytes))).containsOnly(Sha256.of(bytes));
        assertThat(Arrays.equals(get(Sha256.of(bytes)), bytes)).isTrue();
    }

    @Test
    void aBlobIsWholeWhileOthersWriteIt() throws Exception {
        byte[] bytes = "shared".repeat(50_000).getBytes(UTF_8);
        Callable<Integer> writeAndRead = () -> get(put(bytes)).length;
        try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
            assertThat(threads.invokeAll(Collections.nCopies(6, writeAndRead)))
                    .extracting(Future::get)
                    .containsOnly(bytes.length);
        }
    }

    @Test
    void aMissingOrDamagedBlobIsAnErrorAndPuttingItAgainMendsIt() throws IOException {
        byte[] bytes = "evidence".getBytes(UTF_8);
        assertThatThrownBy(() -> get(Sha256.of(bytes))).isInstanceOf(IOException.class);
        overwrite(put(bytes), "forgery".getBytes(UTF_8));
        assertThatThrownBy(() -> get(Sha256.of(bytes))).hasMessageContaining("damaged");
        assertThat(get(put(bytes))).isEqualTo(bytes);
    }

    @Test
    void aNameThatIsNoHashLeadsNowhere() {
        assertThatThrownBy(() -> get("../token")).hasMessageContaining("no blob's hash");
    }
}
