package dev.paceproof.engine.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.run.RunFolder;
import dev.paceproof.evidence.run.Seals;
import dev.paceproof.evidence.spec.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Keeps states of a working tree as commits, in a repository of Paceproof's own. The user's repository and its index are only read. */
public record Snapshots(Path store) {
    private static final long LARGEST_NEW_FILE_BYTES = 100L << 20;
    private static final String SUBMODULE = "160000";

    private Git git() throws IOException, InterruptedException {
        Git git = new Git(Files.createDirectories(store), Git.ISOLATED);
        if (!Files.exists(store.resolve("info/attributes"))) {
            git.run("init", "--quiet", "--bare", "--template=").required();
            StateFiles.replace(
                    store.resolve("info/attributes"), "* -text -eol -ident !filter !working-tree-encoding\n");
        }
        for (String role : List.of("GIT_AUTHOR_", "GIT_COMMITTER_")) {
            git = git.with(
                    Map.of(role + "NAME", "Paceproof", role + "EMAIL", "", role + "DATE", "2026-01-01T00:00:00Z"));
        }
        Files.deleteIfExists(store.resolve("index.lock"));
        return git;
    }

    /** Git's hash of the tracked files as they are now, with the new ones that it does not ignore and those of submodules. */
    public String treeOf(Path repository, List<Path> leftOut) throws IOException, InterruptedException {
        Git.Result top = Files.isDirectory(repository)
                ? new Git(repository, Map.of()).run("rev-parse", "--show-toplevel")
                : null;
        if (top == null || top.status() != 0) {
            throw new InputException("source.repo: " + repository
                    + " is no working tree of git. Name the folder that you edit, or give --candidate.");
        }
        Path root = Path.of(top.text());
        List<String> names = new ArrayList<>();
        list(root, root, leftOut, names);
        Git git = git().with(Map.of("GIT_WORK_TREE", root.toString(), "GIT_DIR", store.toString()));
        Git inTree = new Git(root, git.variables());
        Set<String> gone = new TreeSet<>(split(inTree.run("ls-files", "-z").required()));
        gone.removeAll(Set.copyOf(names));
        inTree.run(joined(gone), "update-index", "--force-remove", "-z", "--stdin")
                .required();
        inTree.run(joined(names), "update-index", "--add", "--replace", "-z", "--stdin")
                .required();
        return inTree.run("write-tree").required().text();
    }

    private static void list(Path root, Path repository, List<Path> leftOut, List<String> names)
            throws IOException, InterruptedException {
        Git user = new Git(repository, Map.of());
        Set<String> untracked = Set.copyOf(split(
                user.run("ls-files", "-z", "--others", "--exclude-standard").required()));
        for (String name : Stream.concat(split(user.run("ls-files", "-z").required()).stream(), untracked.stream())
                .distinct()
                .toList()) {
            Path file = repository.resolve(name);
            if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                    || (untracked.contains(name)
                            && (leftOut.stream().anyMatch(file::startsWith) || isEvidence(file, repository)))) {
                continue;
            }
            if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
                if (Files.exists(file.resolve(".git"))) {
                    list(root, file, leftOut, names);
                }
            } else if (untracked.contains(name)
                    && !Files.isSymbolicLink(file)
                    && Files.size(file) > LARGEST_NEW_FILE_BYTES) {
                throw new InputException(
                        file + " is new, and past the limit of 100 MiB. List it under weights, or in .gitignore.");
            } else {
                names.add(root.relativize(file).toString());
            }
        }
    }

    /** An earlier attempt's --out must not become a part of the next one's change. */
    private static boolean isEvidence(Path file, Path repository) {
        return Stream.iterate(file.getParent(), folder -> !repository.equals(folder), Path::getParent)
                .anyMatch(folder ->
                        Files.exists(folder.resolve(Seals.FILE)) && Files.exists(folder.resolve(RunFolder.HEADER)));
    }

    private static List<String> split(Git.Result listing) {
        return Stream.of(new String(listing.out(), UTF_8).split("\0", -1))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static byte[] joined(Collection<String> names) {
        return names.stream().map(name -> name + "\0").collect(joining()).getBytes(UTF_8);
    }

    /** A commit of the user's. Its submodules are as the tree given has them, since the commit itself holds none of their files. */
    public String copyOf(Source source, Home home, Optional<String> workingTree)
            throws IOException, InterruptedException {
        Commit commit = Commit.of(source, home);
        Git git = git().with(
                        Map.of("GIT_INDEX_FILE", store.resolve("original.index").toString()));
        git.run(commit.pack(), "index-pack", "--stdin").required();
        git.run("read-tree", commit.hash() + "^{tree}").required();
        for (String entry : split(git.run("ls-files", "-z", "--stage").required())) {
            String path = entry.substring(entry.indexOf('\t') + 1);
            if (entry.startsWith(SUBMODULE) && workingTree.isPresent()) {
                git.run(joined(List.of("0 " + "0".repeat(40) + "\t" + path)), "update-index", "-z", "--index-info")
                        .required();
                git.run("read-tree", "--prefix=" + path + "/", workingTree.get() + ":" + path);
            }
        }
        return commit(git.run("write-tree").required().text(), commit.revision().words());
    }

    public String commit(String tree, String message) throws IOException, InterruptedException {
        Git git = git();
        String commit = git.run((message + "\n").getBytes(UTF_8), "commit-tree", tree)
                .required()
                .text();
        git.run("update-ref", "refs/snapshots/" + commit, commit).required();
        return commit;
    }

    public String tree(String commit) throws IOException, InterruptedException {
        return git().run("rev-parse", commit + "^{tree}").required().text();
    }

    /** As {@code git apply} takes it. */
    public byte[] diff(String from, String to) throws IOException, InterruptedException {
        return git().run("diff", "--binary", from, to).required().out();
    }
}
