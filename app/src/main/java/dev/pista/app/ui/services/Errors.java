package dev.pista.app.ui.services;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** The one road for failures that no pane shows in place. Any thread may call it. */
public final class Errors {
    private static final long MAX_LOG_BYTES = 1 << 20;

    private final Path log;
    private final Set<String> secrets = ConcurrentHashMap.newKeySet();
    private final ObservableList<Report> reports = FXCollections.observableArrayList();
    private final Executor logWriter = Executors.newSingleThreadExecutor(Background.daemons("pista-error-log"));

    /**
     * A failure as the user sees it, without secrets.
     *
     * @param trace the stack trace of a failure that nobody expected
     */
    public record Report(
            String title, String message, @Nullable String trace) {}

    public Errors(Path log) {
        this.log = log;
    }

    /** What has not been dismissed, oldest first. For the FX thread. */
    public ObservableList<Report> reports() {
        return reports;
    }

    /** Keeps the text out of every later message and log entry. */
    public void addSecret(String secret) {
        if (!secret.isEmpty()) {
            secrets.add(secret);
        }
    }

    /** Shows the failure under a title such as "Could not save orders.sql", and logs it if it was not expected. */
    public void report(String title, Throwable failure) {
        show(new Report(title, describe(failure), isExpected(failure) ? null : logged(title, failure)));
    }

    public void report(String title, String message) {
        show(new Report(title, withoutSecrets(message), null));
    }

    /** Takes back what was reported under the title, once it holds no more. For the FX thread. */
    public void withdraw(String title) {
        reports.removeIf(report -> report.title().equals(title));
    }

    /** The failure's message for a pane to show in place. One that nobody expected is reported too. */
    public String explain(String title, Throwable failure) {
        if (!isExpected(failure)) {
            report(title, failure);
        }
        return describe(failure);
    }

    /** The failure in words, without secrets. */
    public String describe(Throwable failure) {
        Throwable cause = failure instanceof UncheckedIOException wrapper ? wrapper.getCause() : failure;
        if (cause instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        }
        if (cause instanceof NoSuchFileException missing) {
            return missing.getFile() + ": no such file or folder";
        }
        if (cause instanceof FileAlreadyExistsException existing) {
            return existing.getFile() + ": a file of that name exists";
        }
        String message = isExpected(failure) && cause != null ? cause.getMessage() : null;
        return withoutSecrets(requireNonNullElse(message, failure.toString()));
    }

    private static boolean isExpected(Throwable failure) {
        return failure instanceof PistaException
                || failure instanceof IOException
                || failure instanceof UncheckedIOException;
    }

    private void show(Report report) {
        Background.onFx(() -> {
            // A failure in a layout pass comes again with every frame.
            if (!reports.contains(report)) {
                reports.add(report);
            }
        });
    }

    private String logged(String title, Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        String trace = withoutSecrets(text.toString());
        logWriter.execute(() -> append(Instant.now() + " " + title + System.lineSeparator() + trace));
        return trace;
    }

    private void append(String entry) {
        try {
            Files.createDirectories(requireNonNull(log.getParent()));
            if (Files.exists(log) && Files.size(log) > MAX_LOG_BYTES) {
                Files.move(log, log.resolveSibling(log.getFileName() + ".old"), StandardCopyOption.REPLACE_EXISTING);
            }
            Files.writeString(log, entry, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException failure) {
            report("Could not write the error log", failure);
        }
    }

    private String withoutSecrets(String text) {
        String clean = text;
        for (String secret : secrets) {
            clean = clean.replace(secret, Secrets.HIDDEN);
        }
        return Secrets.hideInMessage(clean);
    }
}
