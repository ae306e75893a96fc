/* The words of filters. */
%top{
#include "config.h"
}

%option reentrant bison-bridge bison-locations prefix="mx_filter_yy" extra-type="MxSyntax *"
%option 8bit caseless never-interactive nodefault noinput nounput noyywrap warn
%option noyyget_text noyyget_leng noyyget_lineno noyyset_lineno noyyget_in noyyset_in
%option noyyget_out noyyset_out noyyget_debug noyyset_debug

%{
#include "display/filter/grammar.h"

#define YYSTYPE MX_FILTER_YYSTYPE
#define YYLTYPE size_t
#define YY_USER_ACTION *yylloc = yyextra->scanned; yyextra->scanned += yyleng;
#define FAIL(...) return mx_syntax_fail(yyextra, *yylloc, __VA_ARGS__), TOKEN_MX_FILTER_YYerror
#define NODE(kind, make) \
	return (yylval->TOKEN_##kind = make(yyextra, *yylloc, yytext)) ? TOKEN_##kind : TOKEN_MX_FILTER_YYerror

/* flex 2.6.4 defines these without declaring them. */
int mx_filter_yyget_column(void *scanner);
void mx_filter_yyset_column(int column, void *scanner);
%}

%%

[ \t\r\n\f\v]+		;
"&&"|and		return TOKEN_AND;
"||"|or			return TOKEN_OR;
not			return '!';
"=="			return TOKEN_EQUAL;
"!="			return TOKEN_UNEQUAL;
"<="			return TOKEN_AT_MOST;
">="			return TOKEN_AT_LEAST;
"<<"			return TOKEN_LEFT;
">>"			return TOKEN_RIGHT;
in			return TOKEN_IN;
some			return TOKEN_SOME;
ordered			return TOKEN_ORDERED;
[-+*/%<>&|^~!?:,]	return *yytext;
\.?[0-9][0-9a-z_.]*	NODE(NUMBER, mx_syntax_literal);
[a-z_][0-9a-z_]*	NODE(NAME, mx_syntax_token);

"(" {
	if (++yyextra->open_parentheses > MX_MAX_FILTER_NESTING)
		FAIL("parentheses nest more than %d deep", MX_MAX_FILTER_NESTING);
	return '(';
}

")" {
	yyextra->open_parentheses--;
	return ')';
}

\"([^"\\]|\\(.|\n))*\"|'[^']*' {
	/* Backslashes stay, for the regular expression to read. */
	yylval->TOKEN_STRING = g_strndup(yytext + 1, yyleng - 2);
	return TOKEN_STRING;
}

["']			FAIL("this quote is not closed");
"="			FAIL("write == to compare");
.			FAIL("this character has no meaning in a filter");

<<EOF>> {
	*yylloc = yyextra->scanned;
	return TOKEN_END;
}

%%

bool mx_syntax_parse(MxSyntax *syntax, const char *text)
{
	yyscan_t scanner;

	if (yylex_init_extra(syntax, &scanner) != 0)
		g_error("out of memory");
	yy_scan_string(text, scanner);
	mx_filter_yyparse(scanner, syntax);
	yylex_destroy(scanner);
	return !syntax->error;
}
