package dev.paceproof.load.dataset.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paceproof.evidence.input.InputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Several files as one table. Each is opened when its rows are first needed. */
final class Shards implements Table {
    private final List<Path> files;
    private final Function<Path, Table> opener;
    private final Map<Integer, Table> opened = new ConcurrentHashMap<>();

    Shards(List<Path> files, Function<Path, Table> opener) {
        this.files = files;
        this.opener = opener;
    }

    private Table shard(int number) {
        return opened.computeIfAbsent(number, _ -> opener.apply(files.get(number)));
    }

    private Stream<Table> all() {
        return IntStream.range(0, files.size()).mapToObj(this::shard);
    }

    @Override
    public String kind() {
        return shard(0).kind() + (files.size() == 1 ? "" : " in " + files.size() + " files");
    }

    @Override
    public List<String> notes() {
        return new TreeMap<>(opened)
                .values().stream()
                        .flatMap(shard -> shard.notes().stream())
                        .distinct()
                        .limit(5)
                        .toList();
    }

    @Override
    public Entries inOrder() {
        return new Entries() {
            private int current;
            private Entries entries = shard(0).inOrder();

            @Override
            public @Nullable Entry next() {
                Entry entry = entries.next();
                while (entry == null && current + 1 < files.size()) {
                    entries.close();
                    entries = shard(++current).inOrder();
                    entry = entries.next();
                }
                return entry;
            }

            @Override
            public void close() {
                entries.close();
            }
        };
    }

    @Override
    public int count() {
        return requireNonNullElse(starts().lastKey(), 0);
    }

    /** The shard that begins at each number, and after the last, their count. An empty shard is left out. */
    private NavigableMap<Integer, Integer> starts() {
        NavigableMap<Integer, Integer> starts = new TreeMap<>();
        long rows = 0;
        for (int i = 0; i < files.size(); i++) {
            starts.put((int) rows, i);
            rows += shard(i).count();
            if (rows > Integer.MAX_VALUE) {
                throw new InputException(files.get(i).getParent()
                        + " holds more rows than the limit of 2,147,483,647. Name a folder with fewer.");
            }
        }
        starts.put((int) rows, files.size());
        return starts;
    }

    @Override
    public boolean thinned() {
        return all().anyMatch(Table::thinned);
    }

    @Override
    public List<Stretch> stretches() {
        return starts().entrySet().stream()
                .filter(start -> start.getValue() < files.size())
                .flatMap(start -> shard(start.getValue()).stretches().stream()
                        .map(own -> new Stretch(start.getKey() + own.from(), start.getKey() + own.to(), own.slow())))
                .toList();
    }

    @Override
    public Entries at(int[] numbers) {
        NavigableMap<Integer, Integer> starts = starts();
        return new Entries() {
            private final Map<Integer, Entries> reading = new HashMap<>();
            private final Map<Integer, Integer> left = new HashMap<>();
            private int taken;

            @Override
            public @Nullable Entry next() {
                if (taken == numbers.length) {
                    return null;
                }
                int from = requireNonNull(starts.floorKey(numbers[taken]));
                Entries entries = reading.computeIfAbsent(from, this::open);
                Entry entry = entries.next();
                taken++;
                // A shard that is done with gives back its file and its rows.
                if (left.merge(from, -1, Integer::sum) == 0) {
                    requireNonNull(reading.remove(from)).close();
                }
                return entry;
            }

            private Entries open(int from) {
                int to = requireNonNull(starts.higherKey(from));
                int[] own = Arrays.stream(numbers)
                        .filter(number -> number >= from && number < to)
                        .map(number -> number - from)
                        .toArray();
                left.put(from, own.length);
                return shard(requireNonNull(starts.get(from))).at(own);
            }

            @Override
            public void close() {
                reading.values().forEach(Entries::close);
            }
        };
    }
}
