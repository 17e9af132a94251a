package dev.pista.engine.database.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Temporary files by which every {@code ssh} on the way insists on a known host key and asks nothing. Options on the command
 * line reach only the last hop. {@code ProxyJump} does hand on the config file, in which the first value of an option wins,
 * and a {@code ProxyCommand} finds its {@code ssh} on the path.
 */
record StrictSsh(Path folder) {
    static final String FOLDER_VARIABLE = "PISTA_SSH_WRAPPER";
    /** Where the tunnel's shell has found the real {@code ssh}. */
    static final String PROGRAM_VARIABLE = "PISTA_SSH_PROGRAM";

    private static final List<String> OPTIONS = List.of("BatchMode=yes", "StrictHostKeyChecking=yes");
    private static final boolean UNIX = File.separatorChar == '/';

    /** @param named a file to read in place of the user's and the system's config */
    static StrictSsh create(Optional<String> named) throws IOException {
        byte[] theirs = named.map(Path::of).map(StrictSsh::read).orElseGet(StrictSsh::usual);
        StrictSsh files = new StrictSsh(Files.createTempDirectory("pista-ssh"));
        Files.write(files.config(), OPTIONS);
        Files.write(files.config(), theirs, APPEND);
        if (UNIX) {
            String options = OPTIONS.stream().map(option -> " -o " + option).collect(joining());
            Files.writeString(files.wrapper(), "#!/bin/sh\nexec \"$" + PROGRAM_VARIABLE + "\"" + options + " \"$@\"\n");
            Files.setPosixFilePermissions(files.wrapper(), PosixFilePermissions.fromString("rwx------"));
        }
        return files;
    }

    Path config() {
        return folder.resolve("config");
    }

    /** Tells the tunnel's shell what to put first on the path, once it has found the real {@code ssh}. */
    void announce(Map<String, String> environment) {
        environment.put(FOLDER_VARIABLE, folder.toString());
    }

    /** For when every hop has started. */
    void delete() {
        try {
            Files.deleteIfExists(config());
            Files.deleteIfExists(wrapper());
            Files.deleteIfExists(folder);
        } catch (IOException stillOpen) {
            // They are left to the system's cleaning of its temporary folder.
        }
    }

    private Path wrapper() {
        return folder.resolve("ssh");
    }

    private static byte[] read(Path named) {
        try {
            return Files.readAllBytes(named);
        } catch (IOException unreadable) {
            throw new ConnectFailure(ConnectionTest.Layer.SSH, "cannot read the SSH config " + named, unreadable);
        }
    }

    /** A relative name is looked for in {@code ~/.ssh}, and a file that is not there is passed over. */
    private static byte[] usual() {
        String system = UNIX ? "/etc/ssh/ssh_config" : "__PROGRAMDATA__/ssh/ssh_config";
        return ("Include config\nInclude " + system + "\n").getBytes(UTF_8);
    }
}
