package dev.pista.engine.schema.ddl;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.DefaultPrivileges;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.UserType;
import dev.pista.engine.schema.View;
import dev.pista.engine.schema.ViewDefault;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements that create, replace and drop any object. */
public final class Ddl {
    private Ddl() {}

    /** The one statement that brings the object into being. */
    public static String create(SchemaObject object) {
        return switch (object.id().kind()) {
            case SCHEMA -> "CREATE SCHEMA " + object.id().label() + ";";
            case EXTENSION -> extension((Extension) object);
            case TYPE -> TypeDdl.create((UserType) object);
            case DOMAIN_CONSTRAINT -> TypeDdl.addConstraint((DomainConstraint) object);
            case SEQUENCE -> SequenceDdl.create((Sequence) object);
            case TABLE -> TableDdl.create((Table) object, List.of(), Set.of());
            case COLUMN ->
                TableDdl.alter(
                        ((Column) object).table(), false, "ADD COLUMN " + ColumnDdl.definition((Column) object, false));
            case DEFAULT -> ViewDdl.setDefault((ViewDefault) object);
            case CONSTRAINT ->
                TableDdl.alter(
                        ((Constraint) object).table(), false, "ADD " + ConstraintDdl.definition((Constraint) object));
            case INDEX -> IndexDdl.create((Index) object, false, false);
            case STATISTICS -> MemberDdl.statistics((Statistics) object);
            case VIEW -> ViewDdl.create((View) object);
            case TRIGGER -> MemberDdl.trigger((Trigger) object, false);
            case RULE -> MemberDdl.rule((Rule) object, false);
            case POLICY -> MemberDdl.policy((Policy) object);
            case PUBLICATION -> PublicationDdl.create((Publication) object);
            case DEFAULT_PRIVILEGES ->
                String.join(
                        "\n",
                        PrivilegeDdl.defaults(
                                PrivilegeDdl.builtIn((DefaultPrivileges) object), (DefaultPrivileges) object));
            case ROUTINE ->
                object instanceof Routine routine
                        ? RoutineDdl.create(routine)
                        : DefinitionDdl.create((Definition) object).get(0);
            case FOREIGN_DATA_WRAPPER,
                    SERVER,
                    COLLATION,
                    TEXT_SEARCH_PARSER,
                    TEXT_SEARCH_TEMPLATE,
                    TEXT_SEARCH_DICTIONARY,
                    TEXT_SEARCH_CONFIGURATION,
                    OPERATOR,
                    OPERATOR_FAMILY,
                    OPERATOR_CLASS,
                    CAST,
                    EVENT_TRIGGER -> DefinitionDdl.create((Definition) object).get(0);
        };
    }

    /** Redefines a plain view, routine, trigger or rule in place. */
    public static String replace(SchemaObject object) {
        if (object instanceof Trigger trigger) {
            return MemberDdl.trigger(trigger, true);
        }
        return object instanceof Rule rule ? MemberDdl.rule(rule, true) : create(object);
    }

    public static String drop(SchemaObject object) {
        ObjectId id = object.id();
        if (object instanceof Column column) {
            return TableDdl.alter(column.table(), false, "DROP COLUMN " + quote(id.name()));
        }
        if (object instanceof Constraint constraint) {
            return TableDdl.alter(constraint.table(), false, "DROP CONSTRAINT " + quote(id.name()));
        }
        if (object instanceof DomainConstraint constraint) {
            return "ALTER DOMAIN " + constraint.domain() + " DROP CONSTRAINT " + quote(id.name()) + ";";
        }
        if (object instanceof ViewDefault value) {
            return "ALTER VIEW " + value.table() + " ALTER COLUMN " + quote(id.name()) + " DROP DEFAULT;";
        }
        return "DROP " + Designations.of(object) + ";";
    }

    public static String comment(String designation, @Nullable String text) {
        return "COMMENT ON " + designation + " IS " + (text == null ? "NULL" : literal(text)) + ";";
    }

    private static String extension(Extension extension) {
        return "CREATE EXTENSION " + quote(extension.name())
                + (extension.schema() == null ? "" : " WITH SCHEMA " + quote(extension.schema()))
                + (extension.version() == null ? "" : " VERSION " + literal(extension.version()))
                + (extension.cascade() ? " CASCADE" : "") + ";";
    }
}
