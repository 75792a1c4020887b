package dev.paceproof.cli.bench;

import dev.paceproof.cli.options.Context;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.load.record.Recording;
import dev.paceproof.load.record.RecordingProxy;
import dev.paceproof.spec.input.Value;
import dev.paceproof.spec.read.BenchKeys;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "record",
        description =
                "Passes your own traffic on to a server, and writes the requests as a dataset, with no headers or keys. Ctrl-C ends it.",
        footer =
                "%nExample:%n  paceproof record --url http://127.0.0.1:8000 --port 8100 --out traffic.jsonl%n  paceproof bench --url http://127.0.0.1:8000 --dataset traffic.jsonl")
public final class RecordCommand implements Callable<Integer> {
    private final Context context;

    @Option(names = "--url", paramLabel = "URL", required = true, description = "The server.")
    private String url = "";

    @Option(names = "--out", paramLabel = "FILE", required = true, description = "A new file, for JSON Lines.")
    private Path out = Path.of("");

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "Where your client is to send its requests. Default: 8100; 0 takes a free one.")
    private String port = "8100";

    @Option(names = "--host", paramLabel = "ADDRESS", description = "The address to listen on. Default: 127.0.0.1.")
    private String host = "127.0.0.1";

    public RecordCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        URI upstream = BenchKeys.URL.read(Value.ofFlag("--url", url));
        InetSocketAddress address =
                new InetSocketAddress(host, Value.ofFlag("--port", port).integer(0, 65_535));
        if (Files.exists(out)) {
            throw new InputException(out + " exists, and a recording replaces nothing. Name a new file.");
        }
        OutputFile.requireWritable(out);
        Files.deleteIfExists(out);
        Recording recording = new Recording(out, context.environment());
        RecordingProxy proxy;
        try {
            proxy = new RecordingProxy(address, upstream, recording, context::say);
        } catch (IOException e) {
            recording.close();
            Files.delete(out);
            throw new InputException(
                    "Cannot listen on %s:%s (%s). Give another --port or --host.".formatted(host, port, e.getMessage()),
                    e);
        }
        Thread hook = new Thread(() -> finish(proxy, recording));
        Runtime.getRuntime().addShutdownHook(hook);
        context.say("Recording to %s. Point your client at http://%s:%d/v1, and press Ctrl-C when it is done."
                .formatted(out, host.contains(":") ? "[" + host + "]" : host, proxy.port()));
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException _) {
            Runtime.getRuntime().removeShutdownHook(hook);
            finish(proxy, recording);
        }
        return 0;
    }

    private void finish(RecordingProxy proxy, Recording recording) {
        proxy.close();
        try {
            recording.close();
        } catch (IOException e) {
            context.say("The rows could not be sorted by time, and stand in the order in which they ended: "
                    + e.getMessage());
        }
        context.say("Wrote %s to %s%s. It holds your prompts, so read it before you share it."
                .formatted(
                        Format.counted(recording.requests(), "request"),
                        out,
                        recording.masked() > 0 ? ", with a secret masked in " + recording.masked() : ""));
    }
}
