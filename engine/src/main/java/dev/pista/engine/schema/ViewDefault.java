package dev.pista.engine.schema;

/** The default of a view's column. */
public record ViewDefault(Name table, String column, Expression expression) implements TableMember {
    @Override
    public ObjectId id() {
        return ObjectId.member(Kind.DEFAULT, table, column);
    }
}
