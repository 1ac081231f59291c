def get_user_code_loc():
    return ""
