"""Bytes and text: decoding, headers, atomic saves, trees and watching."""
