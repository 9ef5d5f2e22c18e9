"""What the languages of the legacy encodings look like."""

#: Encoding, a handicap in bits for its rarity, and each language's letters beyond ASCII, from
#: the commonest.
_WESTERN = (
    "éèàêçôîâùûëïœü",  # French
    "üäößé",  # German
    "óíáñéúüºª",  # Spanish
    "ãçáéíóêõúâàôºª",  # Portuguese
    "àèùòìé",  # Italian
    "äåöé",  # Swedish and Finnish
    "øåæé",  # Danish and Norwegian
    "ðáíþóæöúéý",  # Icelandic
)
_CENTRAL = (
    "łęąóżśćńź",  # Polish
    "íáéěýřčžšůúňťďó",  # Czech
    "áíéčýžšúľťňôóďäĺŕ",  # Slovak
    "éáóöőíüúű",  # Hungarian
    "ăţşîâ",  # Romanian
    "čšžćđ",  # Croatian and Slovene
)
_CYRILLIC = (
    "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъё",  # Russian
    "оаніивтерсклудмпязьбгчхцїжйюєшщфґ",  # Ukrainian
    "аиоенрстјвудкмлпзгбшчцћњжљхђфџ",  # Serbian
)
LATIN = (
    ("cp1252", 0, _WESTERN),
    ("cp1250", 2, _CENTRAL),
    ("iso8859-2", 4, _CENTRAL),
    ("cp1254", 3, ("ıüşçğöİâî",)),
    ("cp1257", 6, ("āīēšūņļžķģč", "ėšųįžūąčę", "äõüöšž")),
    ("mac_roman", 5, _WESTERN),
    ("cp850", 5, _WESTERN),
    ("cp852", 7, _CENTRAL),
)
OTHER_ALPHABETS = (
    ("cp1251", 1, _CYRILLIC),
    ("koi8-r", 4, _CYRILLIC),
    ("cp866", 4, _CYRILLIC),
    ("cp1253", 4, ("αοτεινρσκπςημυλίόάέδγήωύχθφώβξζψϊΐϋ",)),
    ("cp1255", 5, ("יוהלמארתבנשעםדקחפסכגטןצזךףץ",)),
    ("cp1256", 5, ("اليمونرتبةعدسفهقكأحجشصطىخإضزثذغئءظآؤ",)),
    ("cp874", 6, ("านรอกเงม่ยล้วัดทีสติะบปคหแพขจใไุ็ชืโู์ำึถผศณซธษญภฐฟฉฝฤฮฎฏๆ",)),
)

_KANJI = (
    "日一人年大十二本中長出三時行見月分後前生五間上東四今金九入学高円子外八六下来気小七山話女北午百"
    "書先名川千水半男西電校語土木食車何南万白天火右左国会社者業事自地方合市内場員立開手力問代明動京"
    "目通理体田主題意不作用度強公持野家世多正安院心界教文元重近売品計特別数量価格商号番県都府区町村"
    "住所氏額単支店部性齢阪藤佐鈴井島岡崎"
)
_SIMPLIFIED = (
    "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也对生能而子得于下自之年过发后作里"
    "用道行所然家种事成方多经法学如都同现当动面起看定天分还进好小部其些主理心本前开因从实日者意无力"
    "长机十民第公工使性全三关点正业外高间问物手应文体政新合名量数价格额销售金单号码编期月省市区县城"
    "北京海广州深东南西江山姓龄男女品产类别王李张刘陈总计收入"
)
_TRADITIONAL = (
    "的一是不了在人有我他這個們中來上大為和國地到以說時要就出會可也對生能而子得於下自之年過發後作"
    "用道行所然家種事成方多經法學如都同現當動面起看定天分進好小部其主理心本前開因實日者力長機十民第"
    "公工性全三關點正業外高間物文體政新合名量數價格額銷售金單號碼編期月市區縣城北臺台灣雄東南西山姓"
    "齡男女品產類別王李張劉陳林總計收入"
)
_HANGUL = (
    "이다의는에하을가고지기로한서사은도를대리자시인정수어아일부구나전적상해제주국장성있과보그스들원"
    "으동소라계것만경여화신연공조관비문우위개용분마생중회교무학유세내산업명량금액월년날짜름번호코드품"
    "목역울천광남북강김박최영민진현별합매출격단령종류"
)
#: Encoding, handicap, commonest characters, and the lead bytes of its other everyday characters.
EAST_ASIAN = (
    ("cp932", 2, _KANJI, range(0x88, 0x99)),
    ("euc_jp", 5, _KANJI, range(0xB0, 0xD0)),
    ("gb18030", 2, _SIMPLIFIED, range(0xB0, 0xD8)),
    ("cp950", 3, _TRADITIONAL, range(0xA4, 0xC7)),
    ("cp949", 2, _HANGUL, range(0xB0, 0xC9)),
)
