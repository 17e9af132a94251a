// The DDL of PostgreSQL 14 to 18, one statement at a time and without its semicolon.
// Expressions, queries and bodies are runs of tokens: the server judges those.
parser grammar SqlParser;

options { contextSuperClass = RuleNode; }

tokens {
    // What text.Lexer finds. PUNCTUATION is : or :=.
    WORD, QUOTED_NAME, UNICODE_NAME, STRING, ESCAPE_STRING, UNICODE_STRING, BIT_STRING, DOLLAR_STRING, NUMBER, PARAMETER,
    OPEN, CLOSE, OPEN_BRACKET, CLOSE_BRACKET, COMMA, SEMICOLON, DOT, DOUBLE_COLON, PUNCTUATION, OPERATOR_SIGN,
    LINE_COMMENT, BLOCK_COMMENT, UNCLOSED_COMMENT, UNCLOSED_STRING, UNCLOSED_NAME, UNEXPECTED,

    // The lexer calls all of these WORD. Before parsing, a word gets the token of its own name if there is one here.
    // Any other reserved word becomes RESERVED_FUNCTION if it may start a call or stand for a value, else RESERVED_WORD.
    RESERVED_FUNCTION, RESERVED_WORD,
    ACCESS, ACTION, ADD, AFTER, AGGREGATE, ALL, ALSO, ALTER, ALWAYS, ARRAY, AS, ASC, AT, ATOMIC, ATTACH, ATTRIBUTE,
    AUTHORIZATION, BEFORE, BEGIN, BIT, BY, CACHE, CALLED, CASCADE, CASE, CAST, CHAR, CHARACTER, CHECK, CLASS,
    CLUSTER, COLLATE, COLLATION, COLUMN, COMMENT, COMMIT, COMPRESSION, CONCURRENTLY, CONFIGURATION, CONSTRAINT,
    COST, CREATE, CURRENT, CURRENT_ROLE, CURRENT_USER, CYCLE, DATA, DAY, DEFAULT, DEFERRABLE, DEFERRED, DEFINER,
    DELETE, DEPENDS, DESC, DETACH, DICTIONARY, DISABLE, DISTINCT, DO, DOMAIN, DOUBLE, DROP, EACH, ENABLE, END,
    ENFORCED, ENUM, EVENT, EXCLUDE, EXCLUDING, EXECUTE, EXISTS, EXPRESSION, EXTENSION, EXTERNAL, FAMILY, FIRST, FOR,
    FORCE, FOREIGN, FROM, FULL, FUNCTION, FUNCTIONS, GENERATED, GLOBAL, GRANT, GRANTED, GROUP, HANDLER, HOUR,
    IDENTITY, IF, IMMEDIATE, IMMUTABLE, IN, INCLUDE, INCLUDING, INCREMENT, INDEX, INHERIT, INHERITS, INITIALLY,
    INOUT, INPUT, INSERT, INSTEAD, INTERVAL, INVOKER, IS, KEY, LANGUAGE, LAST, LEAKPROOF, LEVEL, LIKE, LOCAL,
    LOGGED, MATCH, MATERIALIZED, MAXVALUE, METHOD, MINUTE, MINVALUE, MONTH, NAME, NATIONAL, NCHAR, NEW, NO, NOT,
    NOTHING, NULL, NULLS, OF, OIDS, OLD, ON, ONLY, OPERATOR, OPTION, OPTIONS, OR, ORDER, OUT, OVERLAPS, OWNED,
    OWNER, PARALLEL, PARSER, PARTITION, PERIOD, PERMISSIVE, POLICY, PRECISION, PRESERVE, PRIMARY, PRIVILEGES,
    PROCEDURE, PROCEDURES, PUBLICATION, RANGE, RECURSIVE, REFERENCES, REFERENCING, REFRESH, RENAME, REPLACE,
    REPLICA, RESET, RESTART, RESTRICT, RESTRICTED, RESTRICTIVE, RETURN, RETURNS, REVOKE, ROLE, ROUTINE, ROUTINES,
    ROW, ROWS, RULE, SAFE, SCHEMA, SCHEMAS, SEARCH, SECOND, SECURITY, SELECT, SEQUENCE, SEQUENCES, SERVER, SESSION,
    SESSION_USER, SET, SETOF, SIMPLE, STABLE, START, STATEMENT, STATISTICS, STORAGE, STORED, STRICT, SUPPORT, TABLE,
    TABLES, TABLESPACE, TEMP, TEMPLATE, TEMPORARY, TEXT, TIME, TIMESTAMP, TO, TRANSFORM, TRIGGER, TRUNCATE, TYPE,
    TYPES, UNIQUE, UNLOGGED, UNSAFE, UPDATE, USER, USING, VALID, VALIDATE, VALIDATOR, VALUE, VALUES, VARIADIC,
    VARYING, VERBOSE, VERSION, VIEW, VIRTUAL, VOLATILE, WHEN, WHERE, WINDOW, WITH, WITHOUT, WRAPPER, YEAR, ZONE
}

statement
    : ( createTable | alterTable | createIndex | alterIndex | createView | createSequence | alterSequence
      | createType | alterType | createDomain | alterDomain | createRoutine
      | createTrigger | createRule | createPolicy | alterPolicy | createStatistics | alterStatistics
      | createSchema | createExtension | alterExtension | createPublication | alterPublication
      | alterObject | alterRoutine | createDefinition | alterDefinition
      | comment | grant | defaultPrivileges | drop | cluster | refresh | set | resetSetting
      ) EOF
    ;

// The parts that are also read on their own.
standaloneType       : typeName EOF;
standaloneParameters : (parameter (COMMA parameter)*)? EOF;

// ---- Tables

createTable
    : CREATE persistence? FOREIGN? TABLE ifNotExists? qualifiedName
      ( tableElements inherits?
      | OF ofType=qualifiedName overrides?
      | PARTITION OF partitionOf=qualifiedName overrides? partitionBound
      | names?
      )
      partitionKey? storage (SERVER server=name foreignOptions?)? (AS query)?
    ;
persistence    : UNLOGGED | (GLOBAL | LOCAL)? (TEMP | TEMPORARY);
tableElements  : OPEN (tableElement (COMMA tableElement)*)? CLOSE;
tableElement   : tableConstraint | like | column;
overrides      : OPEN override (COMMA override)* CLOSE;
override       : tableConstraint | name (WITH OPTIONS)? columnQualifier*;
like           : LIKE qualifiedName likeOption*;
likeOption     : (INCLUDING | EXCLUDING) label;
inherits       : INHERITS OPEN qualifiedName (COMMA qualifiedName)* CLOSE;
partitionKey   : PARTITION BY name indexKeys;
partitionBound : DEFAULT | FOR VALUES (IN group | FROM group TO group | WITH group);
storage
    : (USING method=name)? (WITH optionList | WITHOUT OIDS)? (ON COMMIT (DROP | (DELETE | PRESERVE) ROWS))? tablespace?
    ;
tablespace : TABLESPACE name;

column : name typeName columnQualifier*;
columnQualifier
    : (CONSTRAINT name)? (NOT? NULL | DEFAULT simpleExpression | identity | generated) constraintAttribute*
    | columnConstraint
    | collate
    | (STORAGE | COMPRESSION) label
    | foreignOptions
    ;
identity   : GENERATED generation AS IDENTITY (OPEN sequenceOption+ CLOSE)?;
generation : ALWAYS | BY DEFAULT;
generated  : GENERATED ALWAYS AS enclosed (STORED | VIRTUAL)?;
collate    : COLLATE qualifiedName;

columnConstraint : (CONSTRAINT name)? (check | keyKind keyOptions | references) constraintAttribute*;
tableConstraint
    : (CONSTRAINT name)? (check | key | keyUsingIndex | exclusion | foreignKey | notNull) constraintAttribute*
    ;
check               : CHECK enclosed;
key                 : keyKind OPEN name (COMMA name)* (WITHOUT OVERLAPS)? CLOSE keyOptions;
keyUsingIndex       : keyKind USING INDEX name;
keyKind             : PRIMARY KEY | UNIQUE nullsDistinct?;
keyOptions          : include? (WITH optionList)? (USING INDEX tablespace)?;
exclusion           : EXCLUDE (USING name)? OPEN excluded (COMMA excluded)* CLOSE keyOptions (WHERE enclosed)?;
excluded            : indexKey WITH operator;
foreignKey          : FOREIGN KEY periodNames references;
references          : REFERENCES qualifiedName periodNames? (MATCH (FULL | SIMPLE))? reaction*;
periodNames         : OPEN name (COMMA PERIOD? name)* CLOSE;
reaction            : ON (DELETE | UPDATE) (NO ACTION | RESTRICT | CASCADE | SET (NULL | DEFAULT) names?);
notNull             : NOT NULL name;
constraintAttribute : NOT? (DEFERRABLE | ENFORCED) | INITIALLY (DEFERRED | IMMEDIATE) | NOT VALID | NO INHERIT;

// Views share these clauses, since ALTER TABLE may name a view too.
alterTable
    : ALTER (FOREIGN? TABLE | MATERIALIZED? VIEW) ifExists? relation (tableClause (COMMA tableClause)* | renaming)
    ;
tableClause
    : addConstraint | addColumn | alterColumn | alterConstraint | dropMember | attach | inherit | ownerTo
    | rowSecurity | firing | replicaIdentity | clusterOn | storageChange | foreignOptions | typed
    ;
addConstraint   : ADD tableConstraint;
addColumn       : ADD COLUMN? ifNotExists? column;
alterColumn     : ALTER COLUMN? name (valueChange | identityChange | nullChange | typeChange | tuningChange);
valueChange     : SET DEFAULT expression | SET EXPRESSION AS enclosed | DROP (DEFAULT | EXPRESSION | IDENTITY) ifExists?;
identityChange  : ADD identity | (SET GENERATED generation | SET? sequenceOption)+;
nullChange      : (SET | DROP) NOT NULL;
typeChange      : (SET DATA)? TYPE typeName collate? (USING expression)?;
tuningChange    : statisticsTarget | SET (STORAGE | COMPRESSION) label | optionChange | foreignOptions;
alterConstraint : VALIDATE CONSTRAINT name | ALTER CONSTRAINT name (constraintAttribute+ | INHERIT);
dropMember      : DROP (CONSTRAINT | COLUMN)? ifExists? name dropBehavior?;
attach          : ATTACH PARTITION qualifiedName partitionBound | DETACH PARTITION qualifiedName label?;
inherit         : NO? INHERIT qualifiedName;
rowSecurity     : (ENABLE | DISABLE | NO? FORCE) ROW LEVEL SECURITY;
firing          : (ENABLE (REPLICA | ALWAYS)? | DISABLE) (TRIGGER (ALL | USER | name) | RULE name);
replicaIdentity : REPLICA IDENTITY (DEFAULT | FULL | NOTHING | USING INDEX name);
clusterOn       : CLUSTER ON name | SET WITHOUT CLUSTER;
storageChange   : optionChange | SET (LOGGED | UNLOGGED | tablespace | ACCESS METHOD label | WITHOUT OIDS);
typed           : OF qualifiedName | NOT OF;

// ---- Indexes and statistics

createIndex
    : CREATE UNIQUE? INDEX CONCURRENTLY? (ifNotExists? index=name)? ON relation (USING method=name)?
      indexKeys include? nullsDistinct? (WITH optionList)? tablespace? (WHERE expression)?
    ;
indexKeys     : OPEN indexKey (COMMA indexKey)* CLOSE;
indexKey      : keyExpression collate? (operatorClass=qualifiedName optionList?)? (ASC | DESC)? (NULLS (FIRST | LAST))?;
keyExpression : name | (functionName | CAST) group | enclosed;
include       : INCLUDE names;
nullsDistinct : NULLS NOT? DISTINCT;
alterIndex
    : ALTER INDEX ifExists? qualifiedName
      (ATTACH PARTITION child=qualifiedName | optionChange | SET tablespace
       | ALTER COLUMN? (signedNumber | name) statisticsTarget)
    ;

createStatistics
    : CREATE STATISTICS (ifNotExists? statistics=qualifiedName)? names?
      ON keyExpression (COMMA keyExpression)* FROM table=qualifiedName
    ;
alterStatistics  : ALTER STATISTICS ifExists? qualifiedName statisticsTarget;
statisticsTarget : SET STATISTICS (signedNumber | DEFAULT);

// ---- Views, sequences and types

// The query also holds a closing WITH CHECK OPTION or WITH NO DATA, which only its end tells from its own WITH.
createView
    : CREATE orReplace? persistence? (RECURSIVE | MATERIALIZED)? VIEW ifNotExists? qualifiedName names? storage AS query
    ;

createSequence : CREATE persistence? SEQUENCE ifNotExists? qualifiedName sequenceOption*;
alterSequence  : ALTER SEQUENCE ifExists? qualifiedName (sequenceOption+ | SET (LOGGED | UNLOGGED));
sequenceOption
    : AS typeName
    | (INCREMENT BY? | START WITH? | MINVALUE | MAXVALUE | CACHE) signedNumber
    | NO (MINVALUE | MAXVALUE)
    | NO? CYCLE
    | (OWNED BY | SEQUENCE NAME) qualifiedName
    | RESTART (WITH? signedNumber)?
    | LOGGED
    | UNLOGGED
    ;

createType
    : CREATE TYPE qualifiedName
      ( AS ENUM OPEN (string (COMMA string)*)? CLOSE
      | AS RANGE OPEN rangeOption (COMMA rangeOption)* CLOSE
      | AS OPEN (attribute (COMMA attribute)*)? CLOSE
      | group
      )?
    ;
attribute   : name typeName collate?;
rangeOption : label OPERATOR_SIGN typeName;
alterType
    : ALTER TYPE qualifiedName (addValue | attributeChange (COMMA attributeChange)* | SET group)
    ;
addValue     : ADD VALUE ifNotExists? value=string ((BEFORE | AFTER) neighbor=string)?;
attributeChange
    : (ADD ATTRIBUTE attribute | DROP ATTRIBUTE ifExists? name | ALTER ATTRIBUTE name (SET DATA)? TYPE typeName collate?)
      dropBehavior?
    ;

createDomain     : CREATE DOMAIN qualifiedName AS? typeName (domainConstraint | collate)*;
domainConstraint : (CONSTRAINT name)? (check | NOT? NULL | DEFAULT simpleExpression) (NOT VALID)?;
alterDomain
    : ALTER DOMAIN qualifiedName
      ( ADD domainConstraint
      | SET DEFAULT expression
      | DROP DEFAULT
      | nullChange
      | (VALIDATE | DROP) CONSTRAINT ifExists? name dropBehavior?
      )
    ;

// ---- Routines

createRoutine
    : CREATE orReplace? (FUNCTION | PROCEDURE) functionName OPEN (parameter (COMMA parameter)*)? CLOSE
      returnClause? routineOption* standardBody?
    ;
alterRoutine  : ALTER (FUNCTION | PROCEDURE | ROUTINE) objectName routineOption+ RESTRICT?;
parameter
    : (parameterMode? routineType | parameterMode label routineType | label parameterMode? routineType)
      ((DEFAULT | OPERATOR_SIGN) expression)?
    ;
parameterMode : IN OUT? | OUT | INOUT | VARIADIC;
routineType   : typeName (OPERATOR_SIGN TYPE)?;
returnClause  : RETURNS (TABLE OPEN resultColumn (COMMA resultColumn)* CLOSE | SETOF? routineType);
resultColumn  : label routineType;
routineOption
    : AS string (COMMA string)?
    | LANGUAGE (name | string)
    | IMMUTABLE | STABLE | VOLATILE
    | STRICT | (CALLED | RETURNS NULL) ON NULL INPUT
    | EXTERNAL? SECURITY (DEFINER | INVOKER)
    | NOT? LEAKPROOF
    | PARALLEL (SAFE | RESTRICTED | UNSAFE)
    | (COST | ROWS) signedNumber
    | SUPPORT qualifiedName
    | WINDOW
    | TRANSFORM FOR TYPE typeName (COMMA FOR TYPE typeName)*
    | SET setting
    | resetSetting
    ;
standardBody : RETURN query | BEGIN ATOMIC rest;

// ---- Triggers, rules and policies

createTrigger
    : CREATE orReplace? CONSTRAINT? TRIGGER name (BEFORE | AFTER | INSTEAD OF) triggerEvent (OR triggerEvent)*
      ON table=qualifiedName (FROM other=qualifiedName)? constraintAttribute* (REFERENCING transitionTable+)?
      (FOR EACH? (ROW | STATEMENT))? (WHEN enclosed)?
      EXECUTE (FUNCTION | PROCEDURE) functionName OPEN (word (COMMA word)*)? CLOSE
    ;
triggerEvent    : INSERT | DELETE | TRUNCATE | UPDATE (OF name (COMMA name)*)?;
transitionTable : (OLD | NEW) TABLE AS? name;

createRule
    : CREATE orReplace? RULE name AS ON event=(SELECT | INSERT | UPDATE | DELETE) TO qualifiedName
      (WHERE expression)? DO (ALSO | INSTEAD)? query
    ;

createPolicy
    : CREATE POLICY name ON qualifiedName (AS (PERMISSIVE | RESTRICTIVE))?
      (FOR command=(ALL | SELECT | INSERT | UPDATE | DELETE))? policyTerms
    ;
alterPolicy : ALTER POLICY name ON qualifiedName policyTerms;
policyTerms : (TO roles)? (USING using=enclosed)? (WITH check)?;

// ---- Schemas, extensions and publications

createSchema    : CREATE SCHEMA ifNotExists? (name | name? AUTHORIZATION role) schemaElement*;
schemaElement   : createTable | createIndex | createView | createSequence | createTrigger | grant;
createExtension : CREATE EXTENSION ifNotExists? extension=name WITH? (SCHEMA schema=name | VERSION word | CASCADE)*;
alterExtension  : ALTER EXTENSION name (UPDATE (TO word)? | (ADD | DROP) rest);

createPublication : CREATE PUBLICATION name (FOR (ALL TABLES | published (COMMA published)*))? (WITH optionList)?;
alterPublication  : ALTER PUBLICATION name ((ADD | SET | DROP) published (COMMA published)* | SET optionList);
published         : TABLES IN SCHEMA label | TABLE? relation names? (WHERE enclosed)?;

// ---- The rarer kinds, whose own reader takes their tokens

createDefinition : CREATE orReplace? definitionKind ifNotExists? (qualifiedName | operatorName | group) rest;
alterDefinition  : ALTER definitionKind objectName (ADD | ALTER | DROP | SET | OPTIONS | VERSION | ENABLE | DISABLE | REFRESH | NO | HANDLER | VALIDATOR | group) rest;
definitionKind
    : AGGREGATE | OPERATOR (CLASS | FAMILY)? | CAST | COLLATION | EVENT TRIGGER | FOREIGN? SERVER | FOREIGN DATA WRAPPER
    | TEXT SEARCH (PARSER | TEMPLATE | DICTIONARY | CONFIGURATION)
    ;

// ---- Statements about an object of any kind

alterObject : ALTER objectKind ifExists? objectName (ownerTo | renaming);
ownerTo     : OWNER TO role;
renaming
    : RENAME TO name
    | RENAME (COLUMN | CONSTRAINT | ATTRIBUTE)? name TO name dropBehavior?
    | RENAME VALUE string TO string
    | SET SCHEMA name
    | NO? DEPENDS rest
    ;
comment     : COMMENT ON objectKind objectName IS (string | NULL);
drop        : DROP objectKind CONCURRENTLY? ifExists? objectName (COMMA objectName)* dropBehavior?;
cluster     : CLUSTER VERBOSE? qualifiedName USING name;
refresh     : REFRESH MATERIALIZED VIEW CONCURRENTLY? qualifiedName (WITH NO? DATA)?;
objectKind
    : FOREIGN? TABLE | MATERIALIZED? VIEW | COLUMN | CONSTRAINT | INDEX | SEQUENCE | STATISTICS | TYPE | DOMAIN
    | FUNCTION | PROCEDURE | ROUTINE | TRIGGER | RULE | POLICY | SCHEMA | EXTENSION | PUBLICATION | definitionKind
    ;
objectName
    : (qualifiedName | operatorName) signature? (ON DOMAIN? holder=qualifiedName | USING method=name)?
    | functionWord signature
    | OPEN typeName AS typeName CLOSE
    ;
signature : OPEN (OPERATOR_SIGN | (parameter (COMMA parameter)*)? (ORDER BY parameter (COMMA parameter)*)?) CLOSE;

grant             : grantHead ON grantTarget grantTail;
defaultPrivileges : ALTER DEFAULT PRIVILEGES (FOR (ROLE | USER) roles | IN SCHEMA name (COMMA name)*)* grantHead ON objectClass grantTail;
grantHead         : (GRANT | REVOKE (GRANT OPTION FOR)?) privilege (COMMA privilege)*;
grantTail         : (TO | FROM) roles (WITH GRANT OPTION)? (GRANTED BY role)? dropBehavior?;
privilege         : (ALL PRIVILEGES? | SELECT | REFERENCES | CREATE | name) names?;
grantTarget       : ALL objectClass IN SCHEMA name (COMMA name)* | objectKind? objectName (COMMA objectName)*;
objectClass       : TABLES | SEQUENCES | FUNCTIONS | PROCEDURES | ROUTINES | TYPES | SCHEMAS;
roles             : role (COMMA role)*;
role              : GROUP? name | CURRENT_USER | CURRENT_ROLE | SESSION_USER;

set   : SET (SESSION | LOCAL)? setting;
resetSetting : RESET (ALL | TIME ZONE | qualifiedName);
setting
    : qualifiedName ((TO | OPERATOR_SIGN) (DEFAULT | word (COMMA word)*) | FROM CURRENT)
    | TIME ZONE INTERVAL string intervalFields?
    | (TIME ZONE | SCHEMA | ROLE) word
    ;

// ---- Types

typeName : (keywordType | qualifiedName modifiers?) (arrayBound+ | ARRAY arrayBound?)?;
keywordType
    : DOUBLE PRECISION
    | (NATIONAL? (CHARACTER | CHAR) | NCHAR | BIT) VARYING? modifiers?
    | (TIME | TIMESTAMP) modifiers? ((WITH | WITHOUT) TIME ZONE)?
    | INTERVAL intervalFields? modifiers?
    ;
intervalFields : intervalUnit (TO intervalUnit)?;
intervalUnit   : YEAR | MONTH | DAY | HOUR | MINUTE | SECOND;
modifiers      : OPEN word (COMMA word)* CLOSE;
arrayBound     : OPEN_BRACKET NUMBER? CLOSE_BRACKET;

// ---- Expressions

// A default has no closing mark, so it is followed operand by operand to find where the next qualifier starts.
simpleExpression : operand ((operator | IS NOT? DISTINCT FROM | AT TIME ZONE) operand)*;
operand          : OPERATOR_SIGN* primary (DOUBLE_COLON typeName | subscript | DOT name)*;
primary
    : string | NUMBER | BIT_STRING | NULL | group | caseExpression | ARRAY subscript
    | INTERVAL modifiers? string (intervalFields modifiers?)?
    | keywordType string
    | (functionName | USER | CURRENT_USER | CURRENT_ROLE | SESSION_USER | CAST | COLLATION FOR) group? string?
    ;
caseExpression
    : CASE (~(CASE | END | OPEN | CLOSE | OPEN_BRACKET | CLOSE_BRACKET | COMMA) | group | subscript | caseExpression)+ END
    ;

// Everything else is a run of tokens with balanced brackets. No expression holds CREATE or GRANT.
expression : (~(OPEN | CLOSE | OPEN_BRACKET | CLOSE_BRACKET | CREATE | GRANT | COMMA | DO) | group | subscript)+;
query      : (~(OPEN | CLOSE | OPEN_BRACKET | CLOSE_BRACKET | CREATE | GRANT) | group | subscript)+;
rest       : (~(OPEN | CLOSE | OPEN_BRACKET | CLOSE_BRACKET | CREATE | GRANT) | group | subscript)*;
enclosed   : OPEN expression CLOSE;
group      : OPEN rest CLOSE;
subscript  : OPEN_BRACKET rest CLOSE_BRACKET;

// ---- Small parts

orReplace      : OR REPLACE;
ifExists       : IF EXISTS;
ifNotExists    : IF NOT EXISTS;
dropBehavior   : CASCADE | RESTRICT;
relation       : ONLY qualifiedName | ONLY OPEN qualifiedName CLOSE | qualifiedName OPERATOR_SIGN?;
optionList        : OPEN option (COMMA option)* CLOSE;
option         : label (DOT label)? (OPERATOR_SIGN word)?;
optionChange   : (SET | RESET) optionList;
foreignOptions : OPTIONS OPEN foreignOption (COMMA foreignOption)* CLOSE;
foreignOption  : (ADD | SET)? label string | DROP label;
operator       : operatorName | OPERATOR OPEN operatorName CLOSE;
operatorName   : (name DOT)? OPERATOR_SIGN;
signedNumber   : OPERATOR_SIGN? NUMBER;
string         : STRING | ESCAPE_STRING | UNICODE_STRING | DOLLAR_STRING;
word           : label | string | signedNumber;
names          : OPEN name (COMMA name)* CLOSE;
qualifiedName  : name (DOT name)*;
functionName   : qualifiedName | functionWord;
functionWord
    : RESERVED_FUNCTION | AUTHORIZATION | COLLATION | CONCURRENTLY | FULL | IS | LIKE | OVERLAPS | VERBOSE
    ;

// Any word or quoted name.
label
    : ~(STRING | ESCAPE_STRING | UNICODE_STRING | DOLLAR_STRING | BIT_STRING | NUMBER | PARAMETER | OPEN | CLOSE
      | OPEN_BRACKET | CLOSE_BRACKET | COMMA | SEMICOLON | DOT | DOUBLE_COLON | PUNCTUATION | OPERATOR_SIGN)
    ;

// The same, but no reserved word.
name
    : ~(STRING | ESCAPE_STRING | UNICODE_STRING | DOLLAR_STRING | BIT_STRING | NUMBER | PARAMETER | OPEN | CLOSE
      | OPEN_BRACKET | CLOSE_BRACKET | COMMA | SEMICOLON | DOT | DOUBLE_COLON | PUNCTUATION | OPERATOR_SIGN
      | ALL | ARRAY | AS | ASC | AUTHORIZATION | CASE | CAST | CHECK | COLLATE | COLLATION | COLUMN | CONCURRENTLY
      | CONSTRAINT | CREATE | CURRENT_ROLE | CURRENT_USER | DEFAULT | DEFERRABLE | DESC | DISTINCT | DO | END | FOR
      | FOREIGN | FROM | FULL | GRANT | GROUP | IN | INITIALLY | IS | LIKE | NOT | NULL | ON | ONLY | OR | ORDER
      | OVERLAPS | PRIMARY | REFERENCES | SELECT | SESSION_USER | TABLE | TO | UNIQUE | USER | USING | VARIADIC
      | VERBOSE | WHEN | WHERE | WINDOW | WITH | RESERVED_FUNCTION | RESERVED_WORD)
    ;
