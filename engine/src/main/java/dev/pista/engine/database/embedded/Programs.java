package dev.pista.engine.database.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs PostgreSQL's programs, which refuse to run as root.
 *
 * @param prefix the command that sheds root's identity; empty for any other user
 */
record Programs(Path installation, List<String> prefix, Path folder) {
    private static final List<String> NEW_USER_NAMESPACE = List.of("unshare", "-U");
    private static final List<String> AS_NOBODY =
            List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    private static final int NOBODY = 65534;

    /** Readies the programs to work in a run folder, and makes its {@code cluster} folder, which they may write to. */
    static Programs prepare(Path folder) throws IOException {
        Path cluster = Files.createDirectory(folder.resolve("cluster"));
        boolean root = isUnix() && Files.getAttribute(folder, "unix:uid").equals(0);
        if (!root || works(NEW_USER_NAMESPACE)) {
            return new Programs(installation(folder), root ? NEW_USER_NAMESPACE : List.of(), folder);
        }
        if (!works(AS_NOBODY)) {
            throw new IOException("PostgreSQL does not run as root, and neither unshare nor setpriv works here");
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        Files.setPosixFilePermissions(cluster, PosixFilePermissions.fromString("rwx------"));
        Files.setAttribute(cluster, "unix:uid", NOBODY);
        // Root's cache is out of nobody's reach.
        return new Programs(Binaries.unpackInto(folder.resolve("programs")), AS_NOBODY, folder);
    }

    private static Path installation(Path folder) throws IOException {
        try {
            return Binaries.cached();
        } catch (IOException noWritableCache) {
            return Binaries.unpackInto(folder.resolve("programs"));
        }
    }

    static boolean isUnix() {
        return File.separatorChar == '/';
    }

    List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>(prefix);
        command.add(installation.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    void run(String program, String... arguments) throws IOException {
        Path output = folder.resolve(program + ".log");
        ProcessBuilder builder = new ProcessBuilder(command(program, arguments))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        if (exitCode(builder) != 0) {
            throw new IOException(program + " failed: " + new String(Files.readAllBytes(output), UTF_8).strip());
        }
    }

    private static boolean works(List<String> prefix) {
        try {
            return exitCode(new ProcessBuilder(
                            Stream.concat(prefix.stream(), Stream.of("true")).toList()))
                    == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }

    /** Waits through interrupts: a half-started server could not be cleaned up. */
    private static int exitCode(ProcessBuilder builder) throws IOException {
        return builder.start().onExit().join().exitValue();
    }
}
