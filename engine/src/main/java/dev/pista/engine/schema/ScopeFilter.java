package dev.pista.engine.schema;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.PistaException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Applies a {@link Scope} to the objects of one schema. What hangs on a table or domain shares its fate. */
public final class ScopeFilter {
    private final Scope scope;
    private final Schema schema;
    private final List<Pattern> include;
    private final List<Pattern> exclude;
    private final boolean filters;
    private final boolean hasForeignTables;

    public ScopeFilter(Scope scope, Schema schema) {
        this.scope = scope;
        this.schema = schema;
        hasForeignTables = schema.all(Table.class).stream().anyMatch(table -> table.foreign() != null);
        include = scope.include().stream().map(ScopeFilter::pattern).toList();
        exclude = scope.exclude().stream().map(ScopeFilter::pattern).toList();
        filters = scope.skipPartitions()
                || !(include.isEmpty()
                        && exclude.isEmpty()
                        && scope.enable().isEmpty()
                        && scope.disable().isEmpty());
    }

    /** Reads {@code /regex/}, which matches anywhere, or a name with {@code *} and {@code ?}, which matches whole. */
    public static Pattern pattern(String text) {
        if (text.length() > 1 && text.startsWith("/") && text.endsWith("/")) {
            try {
                return Pattern.compile(text.substring(1, text.length() - 1));
            } catch (PatternSyntaxException e) {
                throw new PistaException("invalid pattern " + text + ": " + e.getDescription(), e);
            }
        }
        return Pattern.compile(
                text.codePoints()
                        .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)))
                        .collect(joining("", "\\A", "\\z")),
                Pattern.DOTALL);
    }

    /** Whether the object is in one of the schemas, or in none, and passes the filters. */
    public boolean inScope(SchemaObject object) {
        // What an object hangs on is in the same schema, so only a filter needs to know what that is.
        SchemaObject holder = filters ? holder(object) : object;
        ObjectId id = holder instanceof TableMember member ? ObjectId.of(Kind.TABLE, member.table()) : holder.id();
        String namespace = id.kind() == Kind.SCHEMA ? id.name() : id.schema();
        if (!namespace.isEmpty() && !scope.schemas().contains(namespace)) {
            return false;
        }
        if (!filters) {
            return true;
        }
        if (scope.skipPartitions() && holder instanceof Table table && table.partition() != null) {
            return false;
        }
        String type = typeName(holder);
        boolean enabled = scope.enable().isEmpty()
                ? !scope.disable().contains(type)
                : scope.enable().contains(type);
        return enabled && passesPatterns(id.name());
    }

    /** Whether a bare name is included and not excluded. */
    public boolean passesPatterns(String name) {
        return (include.isEmpty() || matches(include, name)) && !matches(exclude, name);
    }

    /** Whether an object like this one is dropped when the files omit it, and dumped. */
    public boolean managesUndeclared(SchemaObject object) {
        return switch (object.id().kind()) {
            case TABLE, COLUMN, DEFAULT, CONSTRAINT, INDEX, VIEW, TRIGGER, POLICY, SEQUENCE, DOMAIN_CONSTRAINT ->
                !((hasForeignTables ? holder(object) : object) instanceof Table table && table.foreign() != null)
                        || scope.manages(Scope.Managed.OTHER_KINDS);
            case TYPE -> !(object instanceof RangeType) || scope.manages(Scope.Managed.OTHER_KINDS);
            case ROUTINE ->
                scope.manages(object instanceof Routine ? Scope.Managed.ROUTINES : Scope.Managed.OTHER_KINDS);
            case DEFAULT_PRIVILEGES -> scope.manages(Scope.Managed.GRANTS);
            default -> scope.manages(Scope.Managed.OTHER_KINDS);
        };
    }

    private SchemaObject holder(SchemaObject object) {
        SchemaObject holder = null;
        if (object instanceof TableMember member) {
            holder = schema.get(schema.relationId(member.table()));
        } else if (object instanceof DomainConstraint constraint) {
            holder = schema.type(constraint.domain());
        } else if (object instanceof Sequence sequence
                && sequence.owner() != null
                && Serials.isShapedAsSerial(sequence, schema)) {
            holder = schema.table(sequence.owner().parentName());
        }
        return holder == null ? object : holder;
    }

    /** As {@code --enable} spells it. */
    private static String typeName(SchemaObject object) {
        if (object instanceof EnumType) {
            return "enum";
        } else if (object instanceof Domain) {
            return "domain";
        } else if (object instanceof UserType) {
            return object instanceof CompositeType ? "composite_type" : "range_type";
        }
        return object instanceof TableMember
                ? "table"
                : object.id().kind().name().toLowerCase(Locale.ROOT);
    }

    private static boolean matches(List<Pattern> patterns, String name) {
        return patterns.stream().anyMatch(pattern -> pattern.matcher(name).find());
    }
}
