package dev.pista.engine.workflow.edit;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.BuiltInTypes;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Serials;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Small changes to the declarations of objects, which leave all other text as it is. They are made together. */
public final class DeclarationEdits {
    private static final Set<String> AFTER_TYPE = Set.of(
            "collate",
            "constraint",
            "not",
            "null",
            "check",
            "default",
            "generated",
            "unique",
            "primary",
            "references",
            "storage",
            "compression",
            "options");
    private static final Pattern LIKE = Pattern.compile("(?i)like\\b");
    private static final Pattern CLOSING_COMMENT = Pattern.compile("\\s*;[ \\t]*(?=--)");

    private final ParsedFiles parsed;
    private final Declarations declared;
    private final Map<String, String> original = new LinkedHashMap<>();
    private final Map<String, String> texts;
    private final FileEdits edits;

    public DeclarationEdits(ParsedFiles parsed) {
        this.parsed = parsed;
        declared = parsed.declarations();
        parsed.files().forEach(file -> original.put(file.name(), file.text()));
        texts = new LinkedHashMap<>(original);
        edits = new FileEdits(texts);
    }

    /** The files with new texts, by file name. Those that they include have theirs too. */
    public static List<SourceFile> withTexts(List<SourceFile> files, Map<String, String> texts) {
        return files.stream().map(file -> EditedPlace.edited(file, texts)).toList();
    }

    public static boolean isLikeClause(String declaration) {
        return LIKE.matcher(declaration).lookingAt();
    }

    public Declarations declarations() {
        return declared;
    }

    /** Makes the changes, and returns the new text of each file that they touch. */
    public Map<String, String> finish() {
        edits.apply();
        Map<String, String> changed = new LinkedHashMap<>(texts);
        original.forEach(changed::remove);
        return changed;
    }

    /** Cuts an index or a constraint, with its directives and the statements that say more about it. */
    public void remove(ObjectId id) {
        Position own = position(id);
        if (isLikeClause(edits.textAt(own))) {
            throw new PistaException("nothing was changed, since " + id + " is a copy that LIKE makes");
        }
        Matcher comment =
                CLOSING_COMMENT.matcher(text(own)).region(end(own), text(own).length());
        if (comment.lookingAt() && declared.hints(id).isEmpty() && edits.isStatement(own)) {
            replace(own, own.offset(), comment.end(), "");
        } else {
            edits.cut(own);
        }
        parsed.mentions().stream()
                .filter(mention -> mention.id().equals(id))
                .forEach(mention -> edits.cut(mention.position()));
    }

    /** Adds a statement below the one that declares the object, or at the end if its table is renamed in between. */
    public void addAfter(ObjectId id, String sql) {
        ObjectId table = ObjectId.of(Kind.TABLE, id.parentName());
        boolean renamed = id.isMember()
                && Stream.concat(Stream.of(table), declared.schema().columnIds(table))
                        .anyMatch(part ->
                                declared.hint(part, Directive.FormerName.class).isPresent());
        if (renamed) {
            edits.append(parsed.files().get(parsed.files().size() - 1).name(), sql);
        } else {
            edits.insertAfter(position(id), sql);
        }
    }

    /** A table's name for a statement that follows the object: bare if the table was declared so and that finds it. */
    public String tableName(Name table, ObjectId near) {
        List<String> path = declared.searchPath(near);
        Position own = declared.position(ObjectId.of(Kind.TABLE, table));
        if (own == null || path.isEmpty() || !path.get(0).equals(table.schema())) {
            return table.sql();
        }
        StatementTokens tokens = tokensAt(own);
        return tokens.is(tokens.subject() + 1, ".") ? table.sql() : quote(table.name());
    }

    /** Writes a directive's line above the declaration. */
    public void addDirective(ObjectId id, String line) {
        Position own = position(id);
        TextEdit edit = DirectiveEdits.lineAbove(text(own), own.offset(), line);
        replace(own, edit.start(), edit.end(), edit.text());
    }

    /** Adds a clause to a routine, after its {@code SECURITY DEFINER} or else in a statement of its own. */
    public void addRoutineClause(ObjectId routine, String clause) {
        Position own = position(routine);
        StatementTokens tokens = tokensAt(own);
        for (int at = 0; at < tokens.size(); at++) {
            if (tokens.opener(at) < 0 && tokens.is(at, "security") && tokens.is(at + 1, "definer")) {
                insertAfter(own, tokens.get(at + 1), " " + clause);
                return;
            }
        }
        addAfter(routine, "ALTER ROUTINE " + routine.label() + " " + clause + ";");
    }

    /** Adds an option to those of a plain view. */
    public void addViewOption(ObjectId view, String option) {
        Position own = position(view);
        StatementTokens tokens = tokensAt(own);
        int with = tokens.find("with");
        int as = tokens.find("as");
        if (with < as) {
            insertAfter(own, tokens.get(with + 1), option + ", ");
        } else {
            insertAfter(own, tokens.get(as - 1), " WITH (" + option + ")");
        }
    }

    /**
     * Writes another type into a column's definition. A serial column stays one.
     *
     * @return false if the column has no definition of its own that names a type, as when it is inherited
     */
    public boolean retype(ObjectId column, TypeRef type) {
        Position own = position(column);
        StatementTokens tokens = tokensAt(own);
        int after = 1;
        while (after < tokens.size() && !(tokens.opener(after) < 0 && AFTER_TYPE.contains(tokens.word(after)))) {
            after++;
        }
        if (!tokens.isName(0, column.name()) || edits.isStatement(own) || after == 1 || tokens.is(1, "with")) {
            return false;
        }
        String sql = BuiltInTypes.serial(tokens.word(1)) != null ? Serials.typeName(type) : type.sql();
        replace(own, tokens.get(1), tokens.get(after - 1), inCaseOf(own, tokens.get(1), sql));
        return true;
    }

    /** Lets a sequence count as far as {@code bigint} does, where its text names a narrower type or that type's limit. */
    public void widenSequence(ObjectId sequence) {
        Position own = position(sequence);
        StatementTokens tokens = tokensAt(own);
        for (int at = 0; at < tokens.size(); at++) {
            Token next = tokens.get(at + 1);
            if (tokens.noun().equals("sequence") && tokens.is(at, "as")) {
                replace(own, next, tokens.get(tokens.nameEnd(at + 1)), inCaseOf(own, next, "bigint"));
            } else if (tokens.is(at, "maxvalue")
                    && Set.of("32767", "2147483647").contains(next.value())) {
                replace(own, tokens.get(at), next, inCaseOf(own, tokens.get(at), "no maxvalue"));
            }
        }
    }

    /** In upper case if the token is, and no name would change by that. */
    private String inCaseOf(Position in, Token token, String sql) {
        String written = text(in).substring(in.offset() + token.start(), in.offset() + token.end());
        return written.equals(written.toUpperCase(Locale.ROOT)) && sql.matches("[a-z0-9 (),]+")
                ? sql.toUpperCase(Locale.ROOT)
                : sql;
    }

    private StatementTokens tokensAt(Position position) {
        return new StatementTokens(edits.textAt(position), List.of(), name -> false);
    }

    private void insertAfter(Position in, Token token, String text) {
        replace(in, in.offset() + token.end(), in.offset() + token.end(), text);
    }

    private void replace(Position in, Token first, Token last, String text) {
        replace(in, in.offset() + first.start(), in.offset() + last.end(), text);
    }

    private void replace(Position in, int start, int end, String text) {
        edits.replace(new Position(in.file(), 0, 0, start, end - start), text);
    }

    private Position position(ObjectId id) {
        Position position = declared.position(id);
        if (position == null) {
            throw new PistaException("the files do not declare " + id);
        }
        return position;
    }

    private String text(Position in) {
        return requireNonNull(original.get(in.file()));
    }

    private static int end(Position position) {
        return position.offset() + position.length();
    }
}
