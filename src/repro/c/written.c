#define WRITTEN(value) memcmp(&value, "\xa5\xa5\xa5\xa5\xa5\xa5\xa5\xa5", sizeof value)
