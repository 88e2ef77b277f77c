/// The release. The Makefile reads it from this line.
package let duskVersion = "2.0.0"
