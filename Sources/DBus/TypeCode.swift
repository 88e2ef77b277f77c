/// libdbus defines these as casts, which Swift does not import.
enum TypeCode: Int32 {
  case byte = 0x79
  case bool = 0x62
  case int16 = 0x6e
  case uint16 = 0x71
  case int32 = 0x69
  case uint32 = 0x75
  case int64 = 0x78
  case uint64 = 0x74
  case double = 0x64
  case string = 0x73
  case objectPath = 0x6f
  case signature = 0x67
  case descriptor = 0x68
  case array = 0x61
  case structure = 0x72
  case entry = 0x65
  case variant = 0x76
}
