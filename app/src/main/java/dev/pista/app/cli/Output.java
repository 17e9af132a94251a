package dev.pista.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.text.SourceFile;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Standard output for results, through the pager if there is one, and standard error for everything else. */
final class Output {
    private static final String ERASE_LINE = "\r\u001b[K";
    private static final int STATUS_WIDTH = 79;

    private final Terminal terminal;
    private final StandardOutput standardOutput;
    private final PrintStream err;
    private final List<SourceFile> sources = new ArrayList<>();
    private final Set<Diagnostic> warned = new HashSet<>();
    private PrintStream out;
    private @Nullable Pager pager;
    private String status = "";
    private boolean masked;

    Output(Terminal terminal) {
        this.terminal = terminal;
        standardOutput = new StandardOutput(terminal.out());
        out = stream(standardOutput);
        err = stream(terminal.err());
    }

    void pageThrough(Pager pager) {
        this.pager = pager;
        out = stream(pager);
    }

    /** Prints SQL, in colour on a terminal. An element is a comment or a whole statement. */
    synchronized void sql(List<String> lines) {
        boolean coloured = usesColour(terminal.interactive().out());
        clearStatus();
        for (String line : lines) {
            String shown = shown(line);
            write(out, (coloured ? Colours.sql(shown) : shown) + "\n");
        }
        out.flush();
    }

    void sql(String line) {
        sql(List.of(line));
    }

    /** Prints text exactly as it is. */
    synchronized void text(String text) {
        clearStatus();
        write(out, text);
        out.flush();
    }

    synchronized void bytes(byte[] content) {
        clearStatus();
        out.writeBytes(content);
        out.flush();
    }

    void line(String line) {
        text(shown(line) + "\n");
    }

    /** What goes to a file or a pipe may be run, and would then set the mask as a password. */
    private synchronized String shown(String sql) {
        String shown = terminal.interactive().out() ? Secrets.hideInSql(sql) : sql;
        masked |= !shown.equals(sql);
        return shown;
    }

    /** Errors in these files are shown with their line. */
    synchronized void quoteFrom(List<SourceFile> files) {
        sources.addAll(files);
    }

    /** Prints the warnings among the diagnostics, each once in a run. */
    synchronized void warnings(List<Diagnostic> diagnostics) {
        for (Diagnostic diagnostic : diagnostics) {
            if (!diagnostic.isError() && warned.add(diagnostic)) {
                note((diagnostic.position() == null ? "warning: " : "") + DiagnosticText.oneLine(diagnostic));
            }
        }
    }

    void error(String message) {
        errors(List.of(Diagnostic.error(message, null)));
    }

    synchronized void errors(List<Diagnostic> diagnostics) {
        warnings(diagnostics);
        DiagnosticText text = new DiagnosticText(sources);
        String label = usesColour(terminal.interactive().err()) ? Colours.alarm("error:") : "error:";
        diagnostics.stream()
                .filter(Diagnostic::isError)
                .forEach(error -> note(label + " " + Secrets.hideInMessage(text.withExcerpt(error))));
    }

    /** A line on standard error. */
    void note(String message) {
        errorLine("pista: " + message);
    }

    /** The same without the program's name. */
    synchronized void errorLine(String line) {
        clearStatus();
        write(err, line + "\n");
        err.flush();
    }

    /** Whether {@link #status} shows anything. */
    boolean hasStatusLine() {
        return terminal.interactive().err()
                && pager == null
                && !terminal.variable("TERM").equals("dumb");
    }

    /** A line on a terminal that whatever is printed next replaces. */
    synchronized void status(String message) {
        if (hasStatusLine() && !message.equals(status)) {
            String line = message.replaceAll("[\\s\\p{Cc}]+", " ");
            write(err, ERASE_LINE + (line.length() > STATUS_WIDTH ? line.substring(0, STATUS_WIDTH) : line));
            err.flush();
            status = message;
        }
    }

    /** Waits for the pager. False, after an error, if some of the output was lost, as on a full disk. */
    synchronized boolean close() {
        clearStatus();
        boolean written = pager == null ? !standardOutput.isLost() : pager.finish();
        if (masked) {
            note("passwords are shown as " + Secrets.HIDDEN + "; redirect the output to get SQL that can be run");
        }
        if (!written) {
            error(pager == null ? "cannot write to standard output" : "cannot run the pager that PISTA_PAGER names");
        }
        return written;
    }

    boolean usesColour(boolean interactive) {
        return interactive
                && terminal.variable("NO_COLOR").isEmpty()
                && !terminal.variable("TERM").equals("dumb");
    }

    private void clearStatus() {
        if (!status.isEmpty()) {
            write(err, ERASE_LINE);
            err.flush();
            status = "";
        }
    }

    private static void write(PrintStream stream, String text) {
        stream.writeBytes(text.getBytes(UTF_8));
    }

    private static PrintStream stream(OutputStream raw) {
        return new PrintStream(new BufferedOutputStream(raw, 1 << 16), false, UTF_8);
    }
}
