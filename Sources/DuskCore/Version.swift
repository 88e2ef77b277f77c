/// The release. The Makefile reads it from this line.
package let duskVersion = "1.2.0"
