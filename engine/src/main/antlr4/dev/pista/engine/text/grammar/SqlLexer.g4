// PostgreSQL's tokens. It never fails: what the server would not read becomes an UNCLOSED_* or UNEXPECTED token.
// Keywords are plain WORDs here, which keeps the automaton small and its start-up short.
lexer grammar SqlLexer;

options { superClass = LexerBase; }

tokens { UNCLOSED_COMMENT }

SPACE         : [ \t\r\n\f\u000B]+ -> skip;
LINE_COMMENT  : '--' ~[\r\n]* -> channel(HIDDEN);
BLOCK_COMMENT : '/*' { if (!finishComment()) setType(UNCLOSED_COMMENT); } -> channel(HIDDEN);

STRING         : [nN]? PLAIN_QUOTED (CONTINUATION PLAIN_QUOTED)*;
ESCAPE_STRING  : [eE] ESCAPE_QUOTED (CONTINUATION ESCAPE_QUOTED)*;
UNICODE_STRING : [uU] '&' PLAIN_QUOTED (CONTINUATION PLAIN_QUOTED)* ESCAPE_CLAUSE?;
BIT_STRING     : [bBxX] PLAIN_QUOTED;
DOLLAR_STRING  : '$' (NAME_START (NAME_START | [0-9])*)? '$' { if (!finishDollarString()) setType(UNCLOSED_STRING); };
UNCLOSED_STRING: ('\'' (~'\'' | '\'\'')* | [eE] '\'' (~['\\] | '\\' . | '\'\'')*) EOF;

QUOTED_NAME   : DOUBLE_QUOTED;
UNICODE_NAME  : [uU] '&' DOUBLE_QUOTED ESCAPE_CLAUSE?;
UNCLOSED_NAME : '"' (~'"' | '""')* EOF;
WORD          : NAME_START (NAME_START | [0-9$])*;

NUMBER
    : (DIGITS ('.' DIGITS?)? | '.' DIGITS) ([eE] [+-]? DIGITS)?
    | '0' ([xX] ('_'? [0-9a-fA-F])+ | [oO] ('_'? [0-7])+ | [bB] ('_'? [01])+)
    ;
PARAMETER : '$' [0-9]+;

OPEN          : '(';
CLOSE         : ')';
OPEN_BRACKET  : '[';
CLOSE_BRACKET : ']';
COMMA         : ',';
SEMICOLON     : ';';
DOT           : '.';
DOUBLE_COLON  : '::';
PUNCTUATION   : ':=' | ':';
OPERATOR_SIGN : [+\-*/<>=~!@#%^&|`?] { finishOperator(); };

UNEXPECTED : .;

fragment NAME_START    : [a-zA-Z_\u0080-\uFFFF];
fragment DIGITS        : [0-9] ('_'? [0-9])*;
fragment PLAIN_QUOTED  : '\'' (~'\'' | '\'\'')* '\'';
fragment ESCAPE_QUOTED : '\'' (~['\\] | '\\' . | '\'\'')* '\'';
fragment DOUBLE_QUOTED : '"' (~'"' | '""')* '"';
// Two strings with a line break between them are one, whatever -- comments stand there too.
fragment CONTINUATION  : [ \t]* ('--' ~[\r\n]*)? [\r\n] ([ \t\r\n] | '--' ~[\r\n]* [\r\n])*;
fragment ESCAPE_CLAUSE : [ \t\r\n]* [uU] [eE] [sS] [cC] [aA] [pP] [eE] [ \t\r\n]* '\'' ~'\'' '\'';
