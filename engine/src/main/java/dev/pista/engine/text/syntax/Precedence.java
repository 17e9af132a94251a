package dev.pista.engine.text.syntax;

/** How tightly PostgreSQL's operators bind, from the loosest to the tightest. */
public final class Precedence {
    /** The level of what is no operator. */
    public static final int NONE = 0;

    public static final int OR = 1;
    public static final int AND = 2;
    public static final int NOT = 3;
    public static final int IS = 4;
    public static final int COMPARISON = 5;
    public static final int PATTERN = 6;
    public static final int OTHER = 7;
    public static final int SUM = 8;
    public static final int PRODUCT = 9;
    public static final int POWER = 10;
    public static final int ZONE = 11;
    public static final int COLLATE = 12;
    public static final int SIGN = 13;
    public static final int POSTFIX = 14;

    private Precedence() {}

    /** The level of a symbol that follows a value. */
    public static int ofSymbol(String symbol) {
        return switch (symbol) {
            case "=", "<>", "!=", "<", ">", "<=", ">=" -> COMPARISON;
            case "+", "-" -> SUM;
            case "*", "/", "%" -> PRODUCT;
            case "^" -> POWER;
            case "", ",", ".", "..", ";", ":", ":=", "=>", "::", "(", ")", "[", "]" -> NONE;
            default -> OTHER;
        };
    }
}
