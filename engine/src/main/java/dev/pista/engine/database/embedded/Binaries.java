package dev.pista.engine.database.embedded;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.text.PistaException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL build for this platform, which ships as an archive on the class path. */
final class Binaries {
    private static final int OWNER_MAY_EXECUTE = 0x40;

    private Binaries() {}

    /** Unpacks them into the user's cache, unless they are there already. */
    static Path cached() throws IOException {
        Path installed = Files.createDirectories(cacheFolder()).resolve("postgres-" + fingerprint());
        if (Files.isDirectory(installed)) {
            return installed;
        }
        // A rename makes the whole folder appear at once, so a crash or a second process never sees half of it.
        Path partial = Files.createTempDirectory(cacheFolder(), "unpacking-");
        try {
            Files.move(unpackInto(partial), installed, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            if (!Files.isDirectory(installed)) {
                throw failure;
            }
        } finally {
            RunFolder.deleteTree(partial);
        }
        return installed;
    }

    static Path unpackInto(Path folder) throws IOException {
        try (InputStream packed = archive().openStream();
                var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(packed)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = folder.resolve(entry.getName()).normalize();
                if (!file.startsWith(folder)) {
                    throw new IOException("the archive names a file outside its folder: " + entry.getName());
                }
                Files.createDirectories(entry.isDirectory() ? file : requireNonNull(file.getParent()));
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (entry.isLink()) {
                    Files.createLink(file, folder.resolve(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, file);
                    file.toFile()
                            .setExecutable(
                                    (entry.getMode() & OWNER_MAY_EXECUTE) != 0
                                            || file.startsWith(folder.resolve("bin")),
                                    false);
                }
            }
        }
        return folder;
    }

    private static URL archive() {
        String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String system = os.startsWith("mac") ? "darwin" : os.startsWith("windows") ? "windows" : os;
        // The macOS build is universal.
        boolean arm = System.getProperty("os.arch").equals("aarch64") && system.equals("linux");
        String platform = system
                + (arm ? "-arm_64" : "-x86_64")
                + (Files.exists(Path.of("/etc/alpine-release")) ? "-alpine_linux" : "");
        URL archive = Binaries.class.getResource("/postgres-" + platform + ".txz");
        if (archive == null) {
            throw new PistaException("this build has no embedded PostgreSQL for " + platform
                    + " (--scratch names a server to use instead)");
        }
        return archive;
    }

    private static String fingerprint() throws IOException {
        try (var bytes = new CheckedInputStream(archive().openStream(), new CRC32())) {
            bytes.transferTo(OutputStream.nullOutputStream());
            return Long.toHexString(bytes.getChecksum().getValue());
        }
    }

    private static Path cacheFolder() {
        return Stream.of("XDG_CACHE_HOME", "LOCALAPPDATA")
                .map(System::getenv)
                .filter(folder -> folder != null && !folder.isEmpty())
                .map(Path::of)
                .findFirst()
                .orElseGet(
                        () -> Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".cache"))
                .toAbsolutePath()
                .resolve("pista");
    }
}
