package dev.paceproof.engine.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paceproof.engine.doctor.Doctor;
import dev.paceproof.engine.process.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(90)
class MachineLockTest {
    @TempDir
    Path folder;

    private final BlockingQueue<String> told = new LinkedBlockingQueue<>();

    static final class Holder {
        public static void main(String[] arguments) throws Exception {
            try (var _ = MachineLock.acquire(Path.of(arguments[0]), _ -> {})) {
                System.out.println("held");
                Thread.sleep(Duration.ofMinutes(2));
            }
        }

        private Holder() {}
    }

    private FutureTask<MachineLock> waiter(Path file) {
        return new FutureTask<>(() -> MachineLock.acquire(file, told::add));
    }

    @Test
    void waitsForAnotherProcessNamesItAndOutlivesItsKill9() throws Exception {
        Path file = folder.resolve("lock");
        Process holder = Fixtures.jvm(Holder.class, file.toString());
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("held");
            assertThat(Doctor.lock(file).available()).isFalse();
            FutureTask<MachineLock> impatient = waiter(file);
            Thread thread = Thread.ofPlatform().start(impatient);
            assertThat(told.take()).startsWith("process " + holder.pid() + " ");
            thread.interrupt();
            assertThatThrownBy(impatient::get).hasCauseInstanceOf(InterruptedException.class);

            FutureTask<MachineLock> patient = waiter(file);
            Thread.ofPlatform().start(patient);
            assertThat(told.take()).startsWith("process ");
            assertThat(patient).isNotDone();
            holder.destroyForcibly();
            patient.get().close();
        } finally {
            holder.destroyForcibly();
        }
        assertThat(told).isEmpty();
        assertThat(Doctor.lock(file).available()).isTrue();
        assertThat(Files.getPosixFilePermissions(file)).contains(PosixFilePermission.OTHERS_WRITE);
    }

    @Test
    void threadsTakeTurns() throws Exception {
        Path file = folder.resolve("lock");
        FutureTask<MachineLock> second = waiter(file);
        try (var _ = MachineLock.acquire(file, told::add)) {
            Thread.ofPlatform().start(second);
            assertThat(told.take()).isEqualTo("this process");
            assertThat(second).isNotDone();
        }
        second.get().close();
    }

    @Test
    void neverWritesThroughALink() throws Exception {
        Path target = Files.writeString(folder.resolve("notes"), "kept");
        Path link = Files.createSymbolicLink(folder.resolve("lock"), target);

        assertThatThrownBy(() -> MachineLock.acquire(link, told::add)).isInstanceOf(IOException.class);
        assertThat(target).hasContent("kept");
    }
}
