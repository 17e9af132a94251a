package dev.pista.engine.source;

import dev.pista.engine.source.draft.Outside;
import dev.pista.engine.source.read.FileSettings;
import dev.pista.engine.source.read.ParsedStatement;
import dev.pista.engine.source.read.StatementReader;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lines;
import dev.pista.engine.source.script.Span;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.source.script.TransactionEffect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One statement's text, with what it was found to mean under the last few settings and surroundings. */
final class CachedStatement {
    /** Enough for the editor, which reads each text once without a database and once with one. */
    private static final int KEPT_READINGS = 3;

    private final String text;
    private final boolean startsLine;
    private final String lineEnd;
    private final Chunk.Form form;
    private final boolean needsPsql;
    private final int codeStart;
    private final int codeEnd;
    private final Span extent;
    private final TransactionEffect transactionEffect;
    private final List<ParsedStatement> readings = new ArrayList<>(1);
    /** The tokens are most of a file's memory, so they are kept only until the first reading. */
    private @Nullable Chunk fresh;

    CachedStatement(Chunk chunk, String lineEnd) {
        this.lineEnd = lineEnd;
        form = chunk.form();
        needsPsql = chunk.needsPsql() && (form == Chunk.Form.SQL || form == Chunk.Form.PSQL_QUERY);
        codeStart = chunk.code().isEmpty() ? 0 : chunk.code().get(0).start();
        codeEnd = chunk.codeEnd();
        transactionEffect = TransactionEffect.of(chunk);
        text = chunk.text();
        startsLine = chunk.startsLine();
        extent = new Lines(text).span(text.length(), text.length());
        fresh = chunk;
    }

    String text() {
        return text;
    }

    Chunk.Form form() {
        return form;
    }

    /** Whether psql may change the statement before it sends it. */
    boolean needsPsql() {
        return needsPsql;
    }

    TransactionEffect transactionEffect() {
        return transactionEffect;
    }

    String lineEnd() {
        return lineEnd;
    }

    /** Its length, and its end as a line and column. */
    Span extent() {
        return extent;
    }

    String code() {
        return text.substring(codeStart, codeEnd);
    }

    Span codeSpan() {
        return new Lines(text).span(codeStart, codeEnd);
    }

    /** A reading that is right about what the statement declares and sets, if not about the names that it uses. */
    synchronized ParsedStatement anyReading(FileSettings settings, Outside outside) {
        for (ParsedStatement reading : readings) {
            if (Objects.equals(reading.before(), settings)) {
                return reading;
            }
        }
        return read(settings, outside);
    }

    synchronized ParsedStatement reading(FileSettings settings, Outside outside) {
        for (ParsedStatement reading : readings) {
            if (Objects.equals(reading.before(), settings) && reading.holdsFor(outside)) {
                return reading;
            }
        }
        return read(settings, outside);
    }

    private ParsedStatement read(FileSettings settings, Outside outside) {
        Chunk chunk = fresh != null
                ? fresh
                : startsLine ? new Splitter(text).chunkAt(0) : new Splitter(";" + text).chunkAt(1);
        fresh = null;
        ParsedStatement reading = StatementReader.read(chunk, lineEnd, settings, outside);
        if (readings.size() == KEPT_READINGS) {
            readings.remove(0);
        }
        readings.add(reading);
        return reading;
    }
}
