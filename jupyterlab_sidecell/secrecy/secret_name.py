# Which names are those of secrets. A name is first put in lower case, with "_" between its words.
#
# This is the only definition. The line is valid in both Python and R: the page reads this file as
# text, and sends it to kernels of either language.
SECRET_NAME = "^(?!.*_(?:name|user|host|port|file|path|dir|type|col|column|count|length)$).*(?:passw(?:or)?d|passphrase|passcode|secret(?!ar|ion)|credential|authorization|authenticat|cookie|(?:api|access|account|license|master|private)_?key|(?:token|(?:^|_)(?:(?:db|pg|sql)?(?:pass|pwd?)|pin|otp|pat|key|o?auth|sig|signature))[0-9]*(?:_|$))"  # noqa: E501
