"""The words of mapping tables, as patterns over lower-case text. notes.py weighs them."""

_TARGET = r"(?:mindspore|paddlepaddle|paddle|飞桨)"
_TORCH = r"(?:py)?(?:torch|troch)"
_PARAMETER = r"[a-z_][a-z0-9_]*"
# Chinese sets names apart by itself. In English, what follows a comma may be another remark.
_LIST_ZH = rf"{_PARAMETER}(?: ?[和与及、] ?{_PARAMETER})*"
_LIST = rf"{_PARAMETER}(?:, {_PARAMETER})*,? and {_PARAMETER}"
_SETTING = rf"{_PARAMETER}(?: ?= ?[a-z0-9]+)?"
_SETTINGS = rf"{_SETTING}(?: ?[和与及、] ?{_SETTING})*"
_GLOSS = (
    r"(?:代表输出 ?(?:tensor)? ?(?:类型)?|表示在不更改变量的内存地址的情况下,直接修改变量的值)?"
)
_UNLIKE = r"(?:inconsistent|different)"

PHRASES = {
    # Each group holds the names of parameters that the target lacks.
    "subset": (
        rf"{_TARGET} (?:has no|lacks|does not (?:contain|have|support))(?: the)?"
        rf" (?:parameters ({_LIST})|parameter ({_PARAMETER})|({_PARAMETER}) parameter\b)",
        rf"\bno ({_LIST}|{_PARAMETER})(?: related)? input params?",
        rf"(?:{_TARGET} ?)?(?:不含|不包含|缺少|没有|不支持|无)参数 ?({_LIST_ZH})",
        rf"(?:{_TARGET} ?)?(?:未定义(?:代表内存格式的)?|不含|不包含|缺少|没有|无|以及|{_TORCH} ?多)"
        rf" ?({_LIST_ZH}) ?(?:相关)?(?:参数|入参){_GLOSS}",
        rf"{_TORCH} ?存在(?:废弃|弃用)参数 ?({_LIST_ZH})",
        rf"仅? ?{_TORCH} ?(?:参数更多|多一些优化参数)",
        rf"{_TORCH} has (?:more|some optimization) parameters",
        r"^subset$",
    ),
    "renamed": (
        rf"(?:only )?(?:the )?parameter names (?:are {_UNLIKE}|differ\b)",
        rf"{_UNLIKE} parameter names",
        rf"{_TARGET} has (?:more parameters|an additional parameter {_SETTINGS})",
        r"仅? ?参数名称?(?:不一致|不同)",
        rf"仅? ?{_TARGET} ?(?:参数更多|多参数 ?{_SETTINGS}|多 ?{_SETTINGS} ?[一两三]?个?参数)",
        r"\brenamed\b",
    ),
    # It sends the reader to a page and says nothing itself.
    "reference": (
        r"difference comparison is under development|差异对比开发中",
        r"详细对比|(?:查看)?详情|链接|\b(?:see )?(?:details?|link|comparison)\b",
        r"(?:torch[a-z0-9_.]* ?的?)?别名(?:映射)?(?:列表)?|\balias(?:es)?\b",
    ),
    # The same, but where nothing else is said, it says that there is a difference.
    "comparison": (r"(?:详见|见)?差异对比|(?<![a-z.])(?:see )?diff\b",),
    "composed": (
        r"功能缺失|(?:无|没有)对应 ?(?:api|实现|接口)?|可(?:以直接)?删除|对网络一般无影响",
        r"\b(?:composed|missing|no counterpart)\b",
    ),
    "recipe": (r"组合(?:替代)?实现|\bcomposite implementation\b",),
    "same": (
        r"(?:the |other )?functions? (?:are|is) consistent|consistent functions?",
        r"\b(?:fully |completely )?(?:consistent|same|identical|equivalent)\b|\bno differences?\b",
        r"(?:其余)?(?:功能|参数)(?:完全)?(?:一致|相同)|完全(?:一致|相同)|无参数|(?:无|没有)差异",
        r"(?<!\w)(?:一致|相同)",
    ),
}
"""Tried in this order, each on what the earlier ones have left."""

IDLE = (
    r"https?://[a-z0-9./_#%?=&+~:-]+|\b\d{4}[-/.]\d\d?[-/.]\d\d?(?: 00:00:00)?"
    r"|\b(?:checked|verified|reviewed|tested)(?: by \w+)?\b"
    r"|\b(?:done|ok|passed|n/a|none)\b"
    r"|已(?:核对|验证|检查|测试|审核|完成)|(?<!\w)(?:无|通过)(?!\w)"
    r"|(?<![a-z])(?:but|and|apis?)(?![a-z])|但是?|\*\*|[-\s,.;:/_()\[\]。、—]"
)
"""What may stand beside a promise and leave it whole. A "?", a "*" or a tick may not."""

DIFFERENCE = (
    r"\bdiffer(?:s|ent|ently|ences?)?\b|inconsistent|overload|差异|不一致|不同|参数更多|重载"
)
DOUBT = r"\b(?:no|not|never|whether|unknown)\b|n't|\?|[无没未否]|不存在"
"""Beside it, a word for a difference may not assert one."""

CUE = (
    rf"{DIFFERENCE}|{DOUBT}|consistent|一致|相同|缺|不支持|仅|只|部分支持|近似|类似|待|限制|注意|除外|不等"
    r"|\b(?:same|identical|equivalent|only|except|but|if|when|unless|partial|partly|approx|similar"
    r"|unsupported|unverified|untested|incompatible|missing|mismatch|diverg|caveat|limitation|broken"
    r"|issue|bug|todo|pending)(?:s|es|ly|imate|imately|ent|ences?|ing)?\b"
)
"""A heading or a label with one of these bears on the claim, so it too must be understood."""

TITLE = rf"{_TORCH}.*{_TARGET}|{_TARGET}.*{_TORCH}|\btable$|表$"
"""The "differences" in a document's title are its subject, not a claim on every row."""
