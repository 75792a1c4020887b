package dev.paceproof.engine.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paceproof.engine.home.Home;
import dev.paceproof.engine.home.StateFiles;
import dev.paceproof.engine.host.MachineLock;
import dev.paceproof.engine.patch.Rejection;
import dev.paceproof.evidence.identity.Secrets;
import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Source;
import dev.paceproof.evidence.text.Format;
import dev.paceproof.evidence.text.Sha256;
import dev.paceproof.evidence.trial.Revision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One commit, copied without its history into a repository of Paceproof's own. The user's is only ever read. */
public final class Commit {
    /** A tree's own attributes would otherwise convert line endings, and decide what counts as binary. */
    private static final String NO_CONVERSION = "* -text -eol -ident !filter !diff !working-tree-encoding\n";

    final Git git;
    final Home home;
    private final String hash;

    private Commit(Home home, Git git, String hash) {
        this.home = home;
        this.git = git;
        this.hash = hash;
    }

    /** An unknown repository or revision is an {@link InputException}. */
    public static Commit of(Source source, Home home) throws IOException, InterruptedException {
        Path store = home.sources().resolve("%.16s".formatted(Sha256.of(source.repo())));
        Git own = new Git(Files.createDirectories(store), Git.ISOLATED);
        try (MachineLock _ = MachineLock.acquire(store.resolve("lock"), _ -> {})) {
            if (!Files.exists(store.resolve("info/attributes"))) {
                own.run("init", "--quiet", "--bare", "--template=").required();
                StateFiles.replace(store.resolve("info/attributes"), NO_CONVERSION);
            }
            String wanted = source.commit();
            if (!wanted.matches("[0-9a-f]{40}") && source.repo().startsWith("/")) {
                wanted = resolve(source);
            }
            Git.Result known = own.run("rev-parse", "--quiet", "--verify", "refs/pinned/" + wanted);
            return new Commit(home, own, known.status() == 0 ? known.text() : fetch(source, wanted, own));
        }
    }

    static String resolve(Source source) throws IOException, InterruptedException {
        if (!Files.isDirectory(Path.of(source.repo()))) {
            throw new InputException("source.repo: " + source.repo()
                    + " is not a folder. Name the engine's git repository, or its URL.");
        }
        Git.Result found =
                new Git(Path.of(source.repo()), Map.of()).run("rev-parse", "--verify", source.commit() + "^{commit}");
        if (found.status() != 0) {
            throw missing(source, found);
        }
        return found.text();
    }

    /** With the user's settings, which hold their credentials. */
    private static String fetch(Source source, String wanted, Git own) throws IOException, InterruptedException {
        Files.deleteIfExists(own.folder().resolve("shallow.lock"));
        // On one disk, the search for deltas would take five sixths of the time and spare no network.
        String sender = source.repo().startsWith("/") ? "git -c pack.window=0 upload-pack" : "git-upload-pack";
        Git.Result fetched = new Git(own.folder(), Map.of("GIT_DIR", "."))
                .run(
                        "fetch",
                        "--quiet",
                        "--no-tags",
                        "--no-recurse-submodules",
                        "--depth",
                        "1",
                        "--upload-pack=" + sender,
                        "--",
                        source.repo(),
                        wanted);
        if (fetched.status() != 0) {
            throw missing(source, fetched);
        }
        String hash = own.run("rev-parse", "--verify", "FETCH_HEAD^{commit}")
                .required()
                .text();
        own.run("update-ref", "refs/pinned/" + hash, hash).required();
        return hash;
    }

    private static InputException missing(Source source, Git.Result result) {
        return new InputException(
                Secrets.maskText("source: " + source.repo() + " gives no commit " + Format.quoted(source.commit())
                        + " (" + result.err().lines().findFirst().orElse("")
                        + "). Check the repository and the revision; a URL needs a branch, a tag or a full hash."));
    }

    public String hash() {
        return hash;
    }

    public Revision revision() throws IOException, InterruptedException {
        return new Revision(
                hash,
                Secrets.maskText(
                        git.run("log", "-1", "--format=%s", hash).required().text()));
    }

    public Tree tree() throws IOException, InterruptedException {
        return new Tree(this);
    }

    /** With no patch, the tree is the commit's own. */
    public Tree patched(byte @Nullable [] patch) throws Rejection, IOException, InterruptedException {
        Tree tree = tree();
        try {
            if (patch != null) {
                tree.apply(patch);
            }
            return tree;
        } catch (Rejection | IOException | InterruptedException | RuntimeException e) {
            tree.close();
            throw e;
        }
    }

    /** The commit and its files, in git's pack format. */
    public byte[] pack() throws IOException, InterruptedException {
        return git.run(
                        ("--shallow " + hash + "\n" + hash + "\n").getBytes(UTF_8),
                        "pack-objects",
                        "--quiet",
                        "--revs",
                        "--stdout")
                .required()
                .out();
    }

    /** Makes an ordinary repository of such a pack, with its files checked out if someone is to edit them. */
    public static void unpack(byte[] pack, String hash, Path folder, boolean checkedOut)
            throws IOException, InterruptedException {
        if (!hash.matches("[0-9a-f]{40}")) {
            throw new IOException("its source is not pinned by a full hash");
        }
        Git git = new Git(Files.createDirectories(folder), Git.ISOLATED)
                .with(Map.of("GIT_DIR", ".git", "GIT_WORK_TREE", "."));
        git.run("init", "--quiet", "--template=").required();
        git.run("config", "--unset", "core.worktree");
        git.run(pack, "index-pack", "--stdin").required();
        Files.writeString(folder.resolve(".git/shallow"), hash + "\n");
        git.run("update-ref", "HEAD", hash).required();
        if (checkedOut) {
            git.run("reset", "--quiet", "--hard").required();
        }
    }

    /** Makes a repository of a folder's files, with one commit whose hash depends on nothing else. */
    public static String create(Path folder, String message) throws IOException, InterruptedException {
        Git git = new Git(folder, Git.ISOLATED).with(Map.of("GIT_DIR", ".git", "GIT_WORK_TREE", "."));
        for (String role : List.of("GIT_AUTHOR_", "GIT_COMMITTER_")) {
            git = git.with(
                    Map.of(role + "NAME", "Paceproof", role + "EMAIL", "", role + "DATE", "2026-01-01T00:00:00Z"));
        }
        git.run("init", "--quiet", "--template=").required();
        git.run("add", "--all").required();
        git.run("commit", "--quiet", "--allow-empty", "--message", message).required();
        return git.run("rev-parse", "HEAD").required().text();
    }
}
