package dev.pista.engine.source;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.source.draft.Outside;
import dev.pista.engine.source.draft.ReadingOrder;
import dev.pista.engine.source.draft.Site;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.source.psql.PsqlCommand;
import dev.pista.engine.source.psql.PsqlSession;
import dev.pista.engine.source.psql.SentText;
import dev.pista.engine.source.psql.UnknownVariable;
import dev.pista.engine.source.read.FileSettings;
import dev.pista.engine.source.read.ParsedStatement;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.LineEnds;
import dev.pista.engine.source.script.Lines;
import dev.pista.engine.source.script.Script;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.source.script.TransactionEffect;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Goes through files as psql would, and lists the statements that count in the order in which it would send them. Each
 * is read with the names declared so far, which for most are all that it needs.
 */
final class ScriptWalk {
    /** A statement with its place and the settings ahead of it. */
    record Placed(CachedStatement statement, Site site, FileSettings settings) {}

    /** Cuts a file into statements. */
    interface Cutter {
        /** The consumer sees each statement before the next is lexed. */
        void cut(SourceFile file, Consumer<CachedStatement> each);
    }

    /** A statement as it was sent, to know it again when another script includes the same file. */
    private record Sent(String file, int offset, String text, List<String> searchPath) {}

    final List<Placed> statements = new ArrayList<>();
    final List<Diagnostic> diagnostics = new ArrayList<>();
    final List<UnreadStatement> unread = new ArrayList<>();
    final Set<ObjectId> declared = new HashSet<>();
    final ReadingOrder order = new ReadingOrder();
    /** All that were read, by their identity. */
    final Map<String, SourceFile> files = new LinkedHashMap<>();
    /** The identities of the files that were read on their own, and then turned out to be included by another. */
    final Set<String> includedLater = new HashSet<>();

    private final Cutter cutter;
    private final FileSettings initial;
    private final Outside outside;
    private final PsqlSession psql = new PsqlSession();
    private final Destination destination = new Destination();
    private final Map<String, SourceFile> given = new LinkedHashMap<>();
    private final Set<String> scripts = new HashSet<>();
    private final Map<Sent, String> includedStatements = new HashMap<>();
    private FileSettings settings;
    private String script = "";
    private String lastStatement = "";

    ScriptWalk(List<SourceFile> inOrder, List<String> searchPath, Cutter cutter) {
        this.cutter = cutter;
        initial = FileSettings.initial(searchPath);
        settings = initial;
        outside = new Outside(searchPath, null, declared);
        inOrder.forEach(file -> given.putIfAbsent(file.place().identity(), file));
        given.forEach((identity, file) -> {
            if (!files.containsKey(identity)) {
                script = file.name();
                scripts.add(identity);
                settings = initial;
                new FileWalk(file, false).run();
            }
        });
    }

    /** The statements of one file, whatever branch they are in, without those that psql would change. */
    static List<Placed> asWritten(SourceFile file, List<String> searchPath) {
        List<Placed> placed = new ArrayList<>();
        FileSettings initial = FileSettings.initial(searchPath);
        String lineEnd = LineEnds.of(file.text());
        Site site = new Site(file.name(), 0, 1, 1, searchPath, null);
        for (Script.Piece<CachedStatement> piece : Script.<CachedStatement>empty()
                .withText(file.text(), chunk -> new CachedStatement(chunk, lineEnd), statement -> {})
                .pieces()) {
            if (!piece.value().needsPsql() && piece.value().form() != Chunk.Form.PSQL_COMMAND) {
                placed.add(new Placed(piece.value(), site, initial));
            }
            site = site.after(piece.value().extent(), searchPath);
        }
        return placed;
    }

    /** One pass through one file. */
    private final class FileWalk implements PsqlSession.Host {
        private final SourceFile file;
        private final boolean included;
        private Site site;
        private @Nullable CachedStatement current;

        FileWalk(SourceFile file, boolean included) {
            this.file = file;
            this.included = included;
            site = new Site(file.name(), 0, 1, 1, settings.searchPath(), null);
        }

        void run() {
            if (file.text().length() > SchemaFiles.MAX_FILE_BYTES) {
                throw new PistaException(
                        file.name() + " is larger than the limit of " + (SchemaFiles.MAX_FILE_BYTES >> 20) + " MB");
            }
            files.putIfAbsent(file.place().identity(), file);
            order.resume(script, file.name(), 0);
            psql.enter(file);
            Position start = new Position(file.name(), 1, 1, 0, 0);
            if (file.isBlank() && included) {
                diagnostics.add(UnreadStatement.blankFile(start, ""));
            } else if (file.isBlank()) {
                unread.add(new UnreadStatement(UnreadStatement.Form.BLANK_FILE, "", start));
            }
            cutter.cut(file, this::visit);
            try {
                psql.leave();
            } catch (PistaException open) {
                diagnostics.add(Diagnostic.error(String.valueOf(open.getMessage()), start));
            }
        }

        private void visit(CachedStatement statement) {
            current = statement;
            try {
                if (psql.hasQuit()) {
                    return;
                } else if (statement.form() == Chunk.Form.PSQL_COMMAND) {
                    if (psql.isActive()) {
                        add(statement, site);
                    }
                    psql.follow(statement.code(), this);
                } else if (statement.needsPsql()) {
                    send(statement);
                } else if (psql.isActive() || statement.form() == Chunk.Form.CONFLICT_MARKER) {
                    add(statement, site);
                }
            } catch (PistaException mistake) {
                Position where =
                        mistake instanceof UnknownVariable use ? site.position(use.span(statement.text())) : position();
                diagnostics.add(Diagnostic.error(String.valueOf(mistake.getMessage()), where));
            }
            site = site.after(statement.extent(), settings.searchPath());
        }

        private Position position() {
            return site.position(requireNonNull(current).codeSpan());
        }

        private void send(CachedStatement written) {
            if (written.form() == Chunk.Form.PSQL_QUERY && psql.isActive() && setsVariables(written)) {
                return;
            }
            SentText sent = psql.send(written.text());
            PsqlCommand sender = sent.sender();
            if (sender != null && sender.name().equals("gexec")) {
                leaveUnread(UnreadStatement.Form.GENERATOR, sent.text(), "\\gexec");
                return;
            } else if (sent.edits().isEmpty()) {
                add(written, site);
                return;
            }
            Lines lines = new Lines(written.text());
            Splitter splitter = new Splitter(sent.text());
            for (int offset = 0; offset < sent.text().length(); ) {
                Chunk chunk = splitter.chunkAt(offset);
                if (chunk.form() == Chunk.Form.PSQL_COMMAND) {
                    throw new PistaException("a psql command in a variable is not supported; write it out");
                }
                int start = offset;
                add(
                        new CachedStatement(chunk, written.lineEnd()),
                        site.rewritten(span -> sent.written(start + span.start(), start + span.end(), lines)));
                offset += chunk.text().length();
            }
        }

        /** The result of the query is not known anyway, so neither need its own variables be. */
        private boolean setsVariables(CachedStatement query) {
            String command = query.text().substring(query.codeSpan().end()).strip();
            int at = command.lastIndexOf("\\gset");
            if (at >= 0) {
                psql.variables()
                        .setFromUnknownResult(
                                query.code(),
                                command.substring(at + "\\gset".length())
                                        .replace(";", "")
                                        .strip());
                unread.add(new UnreadStatement(UnreadStatement.Form.QUERY, query.code(), position()));
            }
            return at >= 0;
        }

        private void leaveUnread(UnreadStatement.Form form, String text, String command) {
            unread.add(new UnreadStatement(form, text, position()));
            diagnostics.add(Diagnostic.warning(
                    "ignored unsupported statement: " + command
                            + " (psql runs it; turn the script into declarations with pista import)",
                    position()));
        }

        private void add(CachedStatement statement, Site place) {
            ParsedStatement reading = statement.anyReading(settings, outside);
            boolean isRepeat = included
                    && !script.equals(includedStatements.computeIfAbsent(
                            new Sent(file.name(), place.offset(), statement.text(), settings.searchPath()),
                            sent -> script));
            if (!isRepeat) {
                statements.add(new Placed(statement, place.withSearchPath(settings.searchPath()), settings));
                declare(reading);
            }
            settings = reading.after();
            TransactionEffect effect = statement.transactionEffect();
            if (effect != TransactionEffect.NONE && destination.rollsBack(effect, statement.code())) {
                throw new PistaException(
                        "this ROLLBACK takes back statements above it, which is not followed; remove them or it");
            }
            if (statement.form() == Chunk.Form.SQL) {
                lastStatement = statement.text();
            }
        }

        private void declare(ParsedStatement reading) {
            declared.addAll(reading.declares());
            if (reading.renamedSchema() != null) {
                Renames renames = reading.renamedSchema();
                declared.addAll(declared.stream().map(renames::apply).toList());
            }
            if (reading.changesSchema()) {
                destination.declare().ifPresent(diagnostics::add);
            }
        }

        @Override
        public void include(SourceFile found) {
            String identity = found.place().identity();
            if (scripts.contains(identity) && !psql.isInside(found)) {
                includedLater.add(identity);
            }
            new FileWalk(files.getOrDefault(identity, given.getOrDefault(identity, found)), true).run();
            order.resume(script, file.name(), position().offset() + 1);
        }

        @Override
        public boolean follow(PsqlCommand command) {
            switch (command.name()) {
                case "c", "connect" -> {
                    destination.connect(command, psql.variables(), position());
                    settings = initial;
                }
                case "gset" ->
                    psql.variables()
                            .setFromUnknownResult(lastStatement, command.rest().strip());
                case "gexec" -> leaveUnread(UnreadStatement.Form.GENERATOR, lastStatement, "\\gexec");
                case "!" -> leaveUnread(UnreadStatement.Form.CODE, command.rest(), "\\!");
                default -> {
                    return Set.of("copy", "g", "gx").contains(command.name());
                }
            }
            return true;
        }
    }
}
