#include "display/serve/index.h"

#include "display/web/page.h"

GBytes *mx_index_page(void)
{
	static const char script[] = {
#include "display/serve/index.js.inc"
		0
	};
	static const char style[] = {
#include "display/serve/index.css.inc"
		0
	};

	return mx_web_document(script, style, NULL);
}
