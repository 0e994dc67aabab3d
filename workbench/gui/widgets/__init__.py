"""Small widgets that every view shares. All of them show text as it is, never as markup."""
