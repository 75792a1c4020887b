package dev.paceproof.evidence.bench;

import dev.paceproof.evidence.json.Json;
import dev.paceproof.evidence.requests.RequestLog;
import dev.paceproof.evidence.requests.RequestRecord;
import dev.paceproof.evidence.run.DamagedEvidenceException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.RunHeader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import tools.jackson.core.JacksonException;

/** The files of a bench's folder. */
public record BenchEvidence(RunFolder folder) implements BenchRecording {

    private static final String REQUESTS = "requests.jsonl";
    private static final String SERVER = "server.json";
    private static final String ROUNDS = "rounds";

    @Override
    public String runDir() {
        return folder.root().toString();
    }

    @Override
    public RunHeader header() {
        return folder.header();
    }

    @Override
    public Contact contact() {
        return folder.has(SERVER)
                ? folder.read(SERVER, Contact.class)
                : new Contact(null, "The run was stopped before it reached the server.");
    }

    @Override
    public BenchSpec spec() {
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
    public void finish(Record result) {
        folder.seals().add(REQUESTS);
        folder.finish(result);
    }

    private static String roundFile(int number) {
        return String.format(Locale.ROOT, "%s/%03d.json", ROUNDS, number + 1);
    }

    /** Holds one request in memory at a time. What a killed run wrote after its last whole round is left out. */
    @Override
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
}
