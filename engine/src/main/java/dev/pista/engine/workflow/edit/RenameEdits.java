package dev.pista.engine.workflow.edit;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.draft.Site;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.source.script.DirectiveLine;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.source.script.Splitter;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.workflow.suggest.RenameSuggestion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Declares a rename, and gives the new name to all that the files still say about the old one: comments, grants,
 * {@code ALTER} statements, indexes, constraints and the like. What may mean something else is left as it is, and so
 * are strings, such as the bodies of routines, and the user's own {@code execute} statements.
 */
public final class RenameEdits {
    private static final Set<String> DECLARING = Set.of("create", "alter", "comment", "grant", "revoke");
    private static final Set<Kind> NAMED_AFTER_COLUMNS = Set.of(Kind.CONSTRAINT, Kind.INDEX, Kind.SEQUENCE);

    private final Map<String, String> texts = new LinkedHashMap<>();
    private final Map<String, Splitter> splitters = new HashMap<>();
    private final Declarations declared;
    private final List<Site> sites;
    private final Map<String, List<TextEdit>> edits = new HashMap<>();

    private RenameEdits(List<SourceFile> files, ParsedFiles parsed) {
        files.forEach(file -> texts.put(file.name(), file.text()));
        declared = parsed.declarations();
        sites = parsed.sites();
    }

    /**
     * The new text of each file that changes, with the directive's file first.
     *
     * @param parse reads files as the project does
     */
    public static Map<String, String> declare(
            RenameSuggestion rename, List<SourceFile> files, Function<List<SourceFile>, ParsedFiles> parse) {
        Position position = rename.position();
        RenameEdits own = new RenameEdits(files, parse.apply(files));
        // The suggestion is in the database's names, which a schema map may set apart from those of the files.
        ObjectId renamed = own.declared.origins().keySet().stream()
                .filter(id -> id.kind() == rename.to().kind()
                        && id.name().equals(rename.to().name()))
                .filter(id -> position != null && position.equals(own.declared.position(id)))
                .findFirst()
                .orElseThrow(() -> new PistaException("the files no longer declare " + rename.to()));
        String file = requireNonNull(position).file();
        own.add(file, DirectiveEdits.above(own.text(file), position.offset(), rename.directive()));
        own.carry(renamed.withName(rename.from().name()), renamed.name());

        List<SourceFile> carried = own.result();
        RenameEdits following = new RenameEdits(carried, parse.apply(carried));
        following.carryGeneratedNames(renamed, rename.from().name());

        Map<String, String> changed = new LinkedHashMap<>();
        changed.put(file, "");
        following.result().stream()
                .filter(after -> !after.text().equals(own.text(after.name())))
                .forEach(after -> changed.put(after.name(), after.text()));
        return changed;
    }

    /** The new text of each file that still has a name that PostgreSQL generated from the old one. */
    static Map<String, String> withGeneratedNames(ParsedFiles parsed, ObjectId renamed, String oldName) {
        RenameEdits own = new RenameEdits(parsed.files(), parsed);
        own.carryGeneratedNames(renamed, oldName);
        Map<String, String> changed = new LinkedHashMap<>();
        own.result().stream()
                .filter(after -> !after.text().equals(own.text(after.name())))
                .forEach(after -> changed.put(after.name(), after.text()));
        return changed;
    }

    /** The plan renames {@code orders_pkey} along with {@code orders}, so a comment on it must follow too. */
    private void carryGeneratedNames(ObjectId renamed, String oldName) {
        if (renamed.kind() != Kind.TABLE && renamed.kind() != Kind.COLUMN) {
            return;
        }
        String table = renamed.kind() == Kind.TABLE ? renamed.name() : renamed.parent();
        for (ObjectId id : declared.origins().keySet()) {
            if (NAMED_AFTER_COLUMNS.contains(id.kind())
                    && declared.hasGeneratedName(id)
                    && id.schema().equals(renamed.schema())
                    && id.name().startsWith(table + "_")
                    && (!id.isMember() || id.parent().equals(table))) {
                String rest = id.name().substring(table.length());
                ObjectId before = id.withName(
                        renamed.kind() == Kind.TABLE
                                ? oldName + rest
                                : table + rest.replace("_" + renamed.name() + "_", "_" + oldName + "_"));
                if (!declared.origins().containsKey(before)) {
                    carry(before, id.name());
                    if (id.kind() == Kind.CONSTRAINT) {
                        carry(ObjectId.of(Kind.INDEX, before.qualifiedName()), id.name());
                    }
                }
            }
        }
    }

    private void carry(ObjectId old, String name) {
        Schema schema = declared.schema();
        Set<Name> own = old.isMember() ? Set.of() : Set.of(old.qualifiedName(), new Name(old.schema(), name));
        Map<String, List<TextEdit>> found = new HashMap<>();
        for (int index = 0; index < sites.size(); index++) {
            Site site = sites.get(index);
            if (!mayName(index, old.name())) {
                continue;
            }
            Chunk chunk = splitters
                    .computeIfAbsent(site.file(), file -> new Splitter(text(file)))
                    .chunkAt(site.offset());
            StatementTokens code = new StatementTokens(
                    chunk.text(),
                    site.searchPath(),
                    other -> own.contains(other)
                            || Stream.of(Kind.TABLE, Kind.VIEW, Kind.TYPE, Kind.SEQUENCE, Kind.INDEX)
                                    .anyMatch(kind -> schema.has(ObjectId.of(kind, other))));
            if (!DECLARING.contains(code.word(0)) || isExecuted(chunk)) {
                continue;
            }
            List<TextEdit> local = new ArrayList<>();
            if (old.kind() == Kind.COLUMN) {
                ColumnNameUses uses = new ColumnNameUses(code, old, name, schema);
                if (uses.declaresOldName()) {
                    return;
                }
                local.addAll(uses.edits());
                if (uses.isAboutItsTable()) {
                    chunk.comments().forEach(comment -> local.addAll(inDirective(chunk, comment, uses)));
                }
            } else {
                ObjectNameUses uses = new ObjectNameUses(code, old, name);
                if (uses.declaresOldName()) {
                    return;
                }
                local.addAll(uses.edits(schema));
            }
            local.forEach(edit -> found.computeIfAbsent(site.file(), file -> new ArrayList<>())
                    .add(edit.shifted(site.offset())));
        }
        found.forEach((file, some) -> some.forEach(edit -> add(file, edit)));
    }

    /** The expression of a {@code retype-using} or a {@code backfill} runs after the rename. */
    static List<TextEdit> inDirective(Chunk chunk, Lexeme comment, ColumnNameUses uses) {
        String text = chunk.textOf(comment);
        Optional<DirectiveLine> line = DirectiveLine.of(text)
                .filter(found -> found.directive()
                        .filter(Set.of(DirectiveKind.RETYPE_USING, DirectiveKind.BACKFILL)::contains)
                        .isPresent());
        return line.stream()
                .map(DirectiveLine::argument)
                .flatMap(expression -> uses.editsOf(expression).stream()
                        .map(edit -> edit.shifted(comment.start() + text.lastIndexOf(expression))))
                .toList();
    }

    /** Spares most statements the lexer. A quote in a name is doubled in the text, so the search ends before it. */
    private boolean mayName(int index, String name) {
        Site site = sites.get(index);
        String text = texts.get(site.file());
        if (text == null) {
            return false;
        }
        Site next = index + 1 < sites.size() ? sites.get(index + 1) : site;
        int end = next.file().equals(site.file()) && next.offset() > site.offset() ? next.offset() : text.length();
        String wanted = name.split("[\"']", -1)[0];
        for (int at = site.offset(); at < end; at++) {
            if (text.regionMatches(true, at, wanted, 0, wanted.length())) {
                return true;
            }
        }
        return false;
    }

    static boolean isExecuted(Chunk chunk) {
        return has(chunk, DirectiveKind.EXECUTE) || isExecutedFirst(chunk);
    }

    static boolean isExecutedFirst(Chunk chunk) {
        return has(chunk, DirectiveKind.EXECUTE_FIRST);
    }

    private static boolean has(Chunk chunk, DirectiveKind wanted) {
        return chunk.comments().stream()
                .flatMap(comment -> DirectiveLine.of(chunk.textOf(comment)).flatMap(DirectiveLine::directive).stream())
                .anyMatch(wanted::equals);
    }

    private void add(String file, TextEdit edit) {
        edits.computeIfAbsent(file, name -> new ArrayList<>()).add(edit);
    }

    private String text(String file) {
        return texts.getOrDefault(file, "");
    }

    private List<SourceFile> result() {
        return texts.entrySet().stream()
                .map(file -> new SourceFile(
                        file.getKey(),
                        TextEdit.applyAll(edits.getOrDefault(file.getKey(), List.of()), file.getValue())))
                .toList();
    }
}
