package dev.pista.engine.source.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Replaces a file whole or not at all, so that a crash or a full disk never costs what it held. */
public final class AtomicFiles {
    private AtomicFiles() {}

    /** Writes UTF-8. The folder must exist. */
    public static void write(Path file, String text) {
        write(file, text.getBytes(UTF_8));
    }

    /** Follows a symbolic link, keeps the permissions of an existing file, and refuses a read-only one. */
    public static void write(Path file, byte[] content) {
        write(file, content, false);
    }

    /** As {@link #write}, but at no moment can anyone but the owner read the new content. */
    public static void writePrivately(Path file, String text) {
        write(file, text.getBytes(UTF_8), true);
    }

    private static void write(Path file, byte[] content, boolean ownerOnly) {
        try {
            if (!Files.exists(file)) {
                replace(file, content, ownerOnly);
            } else if (!Files.isWritable(file)) {
                throw new AccessDeniedException(file.toString());
            } else if (Files.isRegularFile(file)) {
                replace(file.toRealPath(), content, ownerOnly);
            } else {
                // A device or a pipe must be written to, not replaced.
                Files.write(file, content);
            }
        } catch (IOException e) {
            throw FileErrors.of("write", file, e);
        }
    }

    public static void createFolder(Path folder) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
        } catch (IOException e) {
            throw FileErrors.of("create the folder", folder, e);
        }
    }

    private static void replace(Path file, byte[] content, boolean ownerOnly) throws IOException {
        // Not createTempFile, which would leave a new file readable by its owner alone.
        Path draft = file.resolveSibling(
                ".pista-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        boolean posix = Files.getFileAttributeView(draft, PosixFileAttributeView.class) != null;
        FileAttribute<?>[] attributes = ownerOnly && posix
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                }
                : new FileAttribute<?>[0];
        try {
            try (FileChannel channel = FileChannel.open(
                    draft, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), attributes)) {
                if (ownerOnly && !posix) {
                    restrictToOwner(draft);
                } else if (!ownerOnly && posix && Files.exists(file)) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
                }
                ByteBuffer rest = ByteBuffer.wrap(content);
                while (rest.hasRemaining()) {
                    channel.write(rest);
                }
                channel.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** On Windows a new file inherits its folder's access list. */
    private static void restrictToOwner(Path file) throws IOException {
        AclFileAttributeView access = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (access != null && !access.getAcl().isEmpty()) {
            access.setAcl(List.of(AclEntry.newBuilder()
                    .setType(AclEntryType.ALLOW)
                    .setPrincipal(access.getOwner())
                    .setPermissions(AclEntryPermission.values())
                    .build()));
        }
    }
}
