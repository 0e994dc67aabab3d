"""WorkBuddy's plugin trees and data folders."""
