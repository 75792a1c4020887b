package dev.paceproof.core.bench;

import dev.paceproof.core.evidence.DamagedEvidenceException;
import dev.paceproof.core.evidence.RunFolder;
import dev.paceproof.core.evidence.RunHeader;
import dev.paceproof.core.input.InputException;
import dev.paceproof.core.json.Json;
import dev.paceproof.core.requests.RequestLog;
import dev.paceproof.core.requests.RequestRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import tools.jackson.core.JacksonException;

/** The files of a bench's folder. */
public record BenchEvidence(RunFolder folder) {
    public static final String KIND = "bench";
    /** The version of the rules that turn this evidence into figures. */
    public static final int VERSION = 1;

    private static final String REQUESTS = "requests.jsonl";
    private static final String SERVER = "server.json";
    private static final String ROUNDS = "rounds";

    /** Takes a run's measured requests in the order written, and each round after its last request. */
    public interface Reader {
        void request(Round round, RequestRecord request);

        default void roundEnded(Round round) {}
    }

    private BenchSpec spec() {
        return folder.read(RunFolder.SPEC, BenchSpec.class);
    }

    public void write(Contact contact) {
        folder.write(SERVER, contact);
        folder.seals().add(SERVER);
    }

    public RequestLog openRequests() throws IOException {
        return new RequestLog(folder.prepare(REQUESTS));
    }

    public void write(int number, Round round) {
        folder.write(roundFile(number), round);
        folder.seals().add(roundFile(number));
    }

    /** Ends the run. The request log must be closed. */
    public void finish(BenchResult result) {
        folder.seals().add(REQUESTS);
        folder.finish(result);
    }

    private static String roundFile(int number) {
        return String.format(Locale.ROOT, "%s/%03d.json", ROUNDS, number + 1);
    }

    /** Holds one request in memory at a time. What a killed run wrote after its last whole round is left out. */
    public void read(Reader reader) {
        if (!folder.has(roundFile(0))) {
            return;
        }
        Path log = folder.root().resolve(REQUESTS);
        try (var lines = Json.MAPPER.readerFor(RequestRecord.class).<RequestRecord>readValues(log)) {
            for (int number = 0; folder.has(roundFile(number)); number++) {
                Round round = folder.read(roundFile(number), Round.class);
                for (long i = 0; i < round.requests() && lines.hasNextValue(); i++) {
                    reader.request(round, lines.nextValue());
                }
                reader.roundEnded(round);
            }
        } catch (JacksonException e) {
            throw new DamagedEvidenceException(log, e);
        }
    }

    /** The result, from the other files alone. */
    public Findings recompute() {
        RunHeader header = folder.header();
        if (header.judgeVersion() > VERSION) {
            throw new InputException(folder.root() + " was measured by a later release. Upgrade Paceproof.");
        }
        Contact contact = folder.has(SERVER)
                ? folder.read(SERVER, Contact.class)
                : new Contact(null, "The run was stopped before it reached the server.");
        BenchTally tally = new BenchTally(spec(), contact);
        read(new Reader() {
            @Override
            public void request(Round round, RequestRecord request) {
                tally.add(round.point(), request);
            }

            @Override
            public void roundEnded(Round round) {
                tally.end(round);
            }
        });
        return tally.findings(header, folder.root());
    }
}
